//! Reading and writing a project's files safely: inside its boundary, under its lock, all or nothing.

mod boundary;
mod change_set;
mod commit;
mod file;
mod lock;
pub mod trust;

pub use boundary::{Boundary, read_inside};
pub use change_set::{Backup, ChangeSet};
pub use file::{File, MAX_FILE_BYTES, too_large};
pub use lock::{Lock, with_root_lock};

/// JSON as we store and print it: indented by two, with a final newline.
pub fn json_file(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results have only string keys") + "\n"
}
