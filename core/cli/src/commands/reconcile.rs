use clap::Args;
use vibecompass_engine::reconcile::{Operation, Reconciled, Renumbered, reconcile};
use vibecompass_engine::{Error, Host, Project, Result};
use vibecompass_format::markdown::escape::one_line;

use crate::flags::Place;
use crate::report::Report;

#[derive(Args)]
pub struct Reconcile {
    /// Show what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    place: Place,
}

impl Reconcile {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let project = Project::open(host, &self.place.location()).await?;
        let outcome = reconcile(host, &project, self.dry_run).await?;
        report.warn(&outcome.warnings);
        if self.place.common.json {
            report.json(&outcome);
        } else {
            describe(report, &outcome);
        }
        match outcome.unresolved.len() {
            0 => Ok(()),
            1 => Err(Error::refused("1 thing is left for you to decide")),
            count => Err(Error::refused(format!("{count} things are left for you to decide"))),
        }
    }
}

fn describe(report: &mut Report, outcome: &Reconciled) {
    let Reconciled { renumbered, resolved, changed, staged, unresolved, other_conflicts, .. } =
        outcome;
    if changed.is_empty()
        && staged.is_empty()
        && unresolved.is_empty()
        && outcome.followed.is_empty()
    {
        report.line("Nothing to reconcile.");
    } else if outcome.dry_run {
        report.line("A dry run: nothing below has been done.");
    }
    let describe_move = |moved: &Renumbered| match moved.kind {
        "note" => format!("note {} is now {}", moved.title, moved.path),
        _ => format!("{} is now {}: {}", moved.from, moved.to, one_line(&moved.title)),
    };
    report.list("Renumbered", renumbered.iter().map(describe_move));
    report.list(
        "Renumbered before, so its citations follow",
        outcome.followed.iter().map(describe_move),
    );
    report.list("Conflicts resolved", resolved);
    report.list("Staged", staged);
    report.list("Changed, but not staged", changed.iter().filter(|path| !staged.contains(path)));
    report.backups(&outcome.backups);
    let left = unresolved.iter().map(|item| {
        format!(
            "{}{}: {}",
            item.path,
            item.line.map(|line| format!(":{line}")).unwrap_or_default(),
            item.message
        )
    });
    report.list("Left for you", left);
    report.list("In conflict outside the memory", other_conflicts);

    let finish = match outcome.operation {
        _ if outcome.dry_run => return,
        Some(Operation::Rebase) => "git rebase --continue",
        Some(Operation::CherryPick) => "git cherry-pick --continue",
        None if staged.is_empty() => return,
        Some(Operation::Merge) | None => "git commit",
    };
    let first = if unresolved.is_empty() && other_conflicts.is_empty() {
        ""
    } else {
        "settle what is left, then "
    };
    report.line(format!("Next: {first}run `{finish}`."));
    if outcome.run_again {
        report.line("What git has yet to apply may cite the old numbers, so run `vibecompass reconcile` at each stop, and once more at the end.");
    }
}
