use clap::Args;
use vibecompass_engine::decision::{self, Import};
use vibecompass_engine::{Host, Project, Result};

use crate::flags::Common;
use crate::report::Report;

#[derive(Args)]
pub struct ImportAdr {
    /// The folder of records, with its subfolders
    folder: String,
    /// Report what would be added, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    common: Common,
}

impl ImportAdr {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let project = Project::open(host, &self.common.location()).await?;
        let import = decision::import_records(host, &project, &self.folder, self.dry_run).await?;
        report.warn(&import.warnings);
        if self.common.json {
            report.json(&import)
        } else {
            describe(report, &import)
        }
        Ok(())
    }
}

fn describe(report: &mut Report, import: &Import) {
    let verb = if import.dry_run { "Would import" } else { "Imported" };
    let into = if import.files.is_empty() {
        String::new()
    } else {
        format!(" into {}", import.files.join(", "))
    };
    let (new, old) = (import.imported.len(), import.already_imported.len());
    let earlier = if old == 0 { String::new() } else { format!("; {old} imported earlier") };
    report.line(format!(
        "{verb} {new} {}{into}{earlier}.",
        if new == 1 { "record" } else { "records" }
    ));

    let renumbered = import.imported.iter().filter(|record| record.renumbered);
    report.list(
        "Given a new number",
        renumbered.map(|record| format!("{}: {}", record.source, record.id)),
    );
    let links = import.links.iter().map(|link| {
        format!(
            "{} {} {}{}",
            link.newer,
            link.relation,
            link.older,
            if link.partial { " in part" } else { "" }
        )
    });
    report.list("Lineage", links);
    report.list("Skipped", &import.skipped);
    report.list("Could not be placed", &import.unplaced);
}
