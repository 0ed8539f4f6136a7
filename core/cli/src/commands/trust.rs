use clap::Args;
use serde_json::json;
use vibecompass_engine::store::trust;
use vibecompass_engine::{Host, Project, Result};

use crate::flags::Common;
use crate::report::Report;

#[derive(Args)]
pub struct Trust {
    /// The file or folder that a link leads to
    path: String,
    #[command(flatten)]
    common: Common,
}

impl Trust {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let project = Project::find(host, &self.common.location()).await?;
        let trusted = trust::confirm(host, &project, &self.path).await?;
        if self.common.json {
            report.json(&json!({ "rootDir": project.root, "trusted": trusted }));
        } else {
            report.line(format!("Links from {} may now lead to {trusted}", project.root));
        }
        Ok(())
    }
}
