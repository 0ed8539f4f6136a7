//! Joining what two branches wrote: conflicts, the numbers that both took, and who cited which.

pub mod authorship;
pub mod citation;
pub mod conflict;
pub mod log;
pub mod numbered;
pub mod renumbering;

/// The hunks that turn one text into the other.
pub fn unified_diff(before: &str, after: &str) -> String {
    // The time grows with the square of this.
    const MOST_LINES: usize = 5_000;
    let [old, new] = [before, after].map(|text| text.lines().count());
    if old + new > MOST_LINES {
        return format!("@@ -1,{old} +1,{new} @@ too long to compare\n");
    }
    let patch = diffy::create_patch(before, after).to_string();
    patch.find("@@").map_or(String::new(), |first| patch[first..].to_owned())
}
