//! The file formats of a memory root. Text goes in; values and diagnostics come out.
//!
//! Nothing here knows about paths on disk, the clock or a command.

pub mod adr;
pub mod architecture;
pub mod collation;
pub mod comments;
pub mod decision;
pub mod diagnostic;
pub mod document;
pub mod hash;
pub mod js;
pub mod lineage;
pub mod managed_block;
pub mod markdown;
pub mod memory;
pub mod merge;
pub mod note;
pub mod project;
pub mod review;
pub mod session_block;
mod sort;
pub mod text;
mod unicode;
pub mod yaml;

/// Changes whenever this crate's source does.
pub const PARSER_FINGERPRINT: &str = env!("PARSER_FINGERPRINT");
