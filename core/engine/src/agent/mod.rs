//! How the memory reaches an agent: instruction files, `context.md` and the guides.

mod block;
mod format;
mod outcome;
pub mod refresh;
mod sync;
pub mod workflow;

pub use block::root_named_in;
pub use format::Format;
pub use outcome::{AgentSync, Conflict, FileResult, FileStatus};
pub use sync::{AgentFiles, SyncOptions, SyncPlan, sync_agent_files};

use crate::Project;

/// Where the Current session text lives, out of git's sight.
pub const CURRENT_SESSION: &str = "state/current-session.md";

/// What the managed block of such a file holds today.
pub fn block_body(project: &Project, format: Format) -> crate::Result<String> {
    Ok(block::render(format, project.config()?, &RootRef::of(project)))
}

/// The root as generated files name it: relative, so that every clone has the same bytes.
struct RootRef(String);

impl RootRef {
    fn of(project: &Project) -> Self {
        Self(
            vibecompass_format::markdown::escape::one_line(
                &project.root.relative_to(&project.tooling_root),
            )
            .replace('`', "'"),
        )
    }

    /// What goes before a root-relative path.
    fn prefix(&self) -> String {
        if self.0 == "." { String::new() } else { format!("{}/", self.0) }
    }

    /// A sentence for roots that a command would not find by itself.
    fn flag_note(&self) -> String {
        if self.0 == "." || self.0 == crate::project::DEFAULT_ROOT {
            String::new()
        } else {
            format!(" Pass `--root {}`.", self.0)
        }
    }
}
