use clap::Args;
use vibecompass_engine::docs_update::{PlanOptions, plan_docs_update, render_plan};
use vibecompass_engine::{Host, Result};

use crate::flags::{self, Common};
use crate::report::Report;

#[derive(Args)]
pub struct DocsUpdate {
    /// The lane, when several are open
    #[arg(long, value_name = "LANE")]
    session: Option<String>,
    /// A changed path or repo:path, in place of what git shows (repeatable)
    #[arg(long, value_name = "PATH")]
    changed: Vec<String>,
    #[command(flatten)]
    common: Common,
}

impl DocsUpdate {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let options = PlanOptions {
            location: self.common.location(),
            session_id: self.session,
            changed_files: self.changed.into(),
        };
        let project = flags::open(host, &options.location, report).await?;
        let plan = plan_docs_update(host, &project, &options).await?;
        if self.common.json {
            report.json(&plan);
        } else {
            report.line(render_plan(&plan).trim_end());
        }
        Ok(())
    }
}
