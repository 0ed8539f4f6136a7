//! Joining what two branches wrote: conflicts, the numbers that both took, and who cited which.

pub mod authorship;
pub mod citation;
pub mod conflict;
pub mod log;
pub mod numbered;
pub mod renumbering;

/// The hunks that turn one text into the other.
pub fn unified_diff(before: &str, after: &str) -> String {
    let patch = diffy::create_patch(before, after).to_string();
    patch.find("@@").map_or(String::new(), |first| patch[first..].to_owned())
}
