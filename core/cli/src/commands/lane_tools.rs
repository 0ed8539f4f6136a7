use clap::Args;
use vibecompass_engine::input::given;
use vibecompass_engine::{Error, Host, Project, Result, lane};

use super::close::describe_cleanup;
use super::sessions::LaneChoice;
use crate::flags::{self, Common};
use crate::report::Report;

#[derive(Args)]
pub struct LaneEnv {
    /// The lane, when several are open
    #[arg(long, value_name = "LANE")]
    session: Option<String>,
    /// Leave out PORT and TMPDIR
    #[arg(long)]
    no_conventional: bool,
    #[command(flatten)]
    common: Common,
}

impl LaneEnv {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let project = flags::open(host, &self.common.location(), report).await?;
        let env =
            lane::lane_env(host, &project, given(&self.session), !self.no_conventional).await?;
        report.warn(&env.warnings);
        if self.common.json {
            report.json(&env);
        } else {
            env.exports().for_each(|line| report.line(line));
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct WriteMarker {
    /// The lane
    #[arg(long, value_name = "LANE")]
    session: String,
    /// The folder to tie to it [default: the working folder]
    #[arg(long, value_name = "DIR")]
    dir: Option<String>,
    #[command(flatten)]
    common: Common,
}

impl WriteMarker {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let project = flags::open(host, &self.common.location(), report).await?;
        let marked =
            lane::write_lane_marker(host, &project, &self.session, given(&self.dir)).await?;
        report.warn(&marked.warnings);
        if self.common.json {
            report.json(&marked);
        } else {
            report.line(format!(
                "Wrote the marker of lane {}: {}",
                marked.session_id, marked.marker_path
            ));
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct RebuildIndex {
    /// The lane to show as current
    #[arg(long, value_name = "LANE")]
    current: Option<String>,
    #[command(flatten)]
    common: Common,
}

impl RebuildIndex {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let project = Project::open(host, &self.common.location()).await?;
        let rebuilt = lane::rebuild_active_index(host, &project, given(&self.current)).await?;
        match &rebuilt.inventory.current {
            _ if self.common.json => report.json(&rebuilt),
            Some(current) => {
                let lanes = lane::render_inventory_lines(&rebuilt.inventory).join("\n");
                report.line(format!(
                    "Rebuilt {}\nCurrent lane: {current}\n{lanes}",
                    rebuilt.index_path
                ));
            }
            None => report.line(format!("No lane is open, so there is no {}", rebuilt.index_path)),
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct RemoveWorktree {
    #[command(flatten)]
    choice: LaneChoice,
    #[command(flatten)]
    common: Common,
}

impl RemoveWorktree {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let id = self
            .choice
            .id()?
            .ok_or_else(|| Error::input("name the closed lane whose worktrees to remove"))?;
        let project = flags::open(host, &self.common.location(), report).await?;
        let removal = lane::remove_worktrees(host, &project, &id).await?;
        let cleanup = &removal.worktree_cleanup;
        if self.common.json {
            report.json(&removal);
        } else {
            describe_cleanup(report, cleanup);
        }
        cleanup.surviving.first().map_or(Ok(()), |kept| Err(Error::refused(kept.to_string())))
    }
}
