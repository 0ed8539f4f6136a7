//! Reading the memory: the scan and what is derived from it.

mod cache;
pub mod compatibility;
pub mod file_lookup;
mod keys;
pub mod manifest;
pub mod read_model;
mod scan;

pub(crate) use cache::{FOLDER as CACHE, is_at_rest};
pub use scan::{MAX_FILES, Scan, ScanResult, Scope, scan_project_memory, skipped_warning};
