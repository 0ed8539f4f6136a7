use clap::Args;
use vibecompass_engine::decision::{self, Shown};
use vibecompass_engine::search::{self, ItemKind, SearchOptions};
use vibecompass_engine::{Host, Project, Result};
use vibecompass_format::decision::{cite, label};
use vibecompass_format::lineage::{self, Relation, RelationKind};
use vibecompass_format::markdown::escape::one_line;

use crate::flags::{Common, one_of};
use crate::report::{Colour, Report};

#[derive(Args)]
pub struct Search {
    /// Words, identifiers, paths or a decision number
    #[arg(required = true)]
    query: Vec<String>,
    /// Only this kind of result
    #[arg(long, value_parser = one_of::<ItemKind>(&["doc", "decision", "note"]))]
    kind: Option<ItemKind>,
    /// The most results [default: 10]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    common: Common,
}

impl Search {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let options = SearchOptions {
            location: self.common.location(),
            query: self.query.join(" "),
            kind: self.kind,
            limit: self.limit,
        };
        let found =
            search::search(host, &Project::open(host, &options.location).await?, &options).await?;
        report.warn(&found.warnings);
        if self.common.json {
            report.json(&found);
            return Ok(());
        }
        for hit in &found.results {
            let number =
                if hit.id == hit.path { String::new() } else { format!("{} — ", hit.id) };
            report.coloured_line(Colour::Green, format!("{number}{}", one_line(&hit.title)));
            report.line(format!("  {}:{}", hit.path, hit.line));
            if !hit.successors.is_empty() {
                report.coloured_line(
                    Colour::Yellow,
                    format!("  Superseded or amended by {}", hit.successors.join(", ")),
                );
            }
            report.line(format!("  {}\n", hit.excerpt));
        }
        report.line(match (found.results.len(), found.total) {
            (0, _) => "No results.".to_owned(),
            (shown, total) if shown < total => {
                format!("{shown} of {total} results; --limit shows more.")
            }
            (1, _) => "1 result.".to_owned(),
            (shown, _) => format!("{shown} results."),
        });
        Ok(())
    }
}

#[derive(Args)]
pub struct Show {
    /// The decision, such as D-012 or 12
    id: String,
    #[command(flatten)]
    common: Common,
}

impl Show {
    pub async fn run(self, host: &Host, report: &mut Report) -> Result<()> {
        let shown = decision::show_decision(
            host,
            &Project::open(host, &self.common.location()).await?,
            &self.id,
        )
        .await?;
        report.warn(&shown.warnings);
        if self.common.json {
            report.json(&shown)
        } else {
            describe(report, &shown)
        }
        Ok(())
    }
}

/// The successors come first, since they change how the text is to be read.
fn describe(report: &mut Report, shown: &Shown) {
    let lineage = &shown.lineage;
    let name = |id: u64| shown.titles.get(&id).map_or_else(|| label(id), |title| cite(id, title));
    let stance = |row: &Relation| match row.relation {
        RelationKind::Unknown => format!(
            "unclear about {}: {}",
            label(row.target_decision_id),
            row.excerpt.as_deref().unwrap_or_default()
        ),
        kind => lineage::describe(kind, row.target_decision_id, row.extent, row.scope.as_deref()),
    };
    let successors = lineage.declared_successors.iter().map(|next| {
        let direct = lineage.incoming.iter().filter(|row| {
            row.source_decision_id == Some(next.decision_id) && row.relation.is_succession()
        });
        let indirect = next.via[1..].last().map(|older| format!("through {}", label(*older)));
        format!(
            "{} ({})",
            name(next.decision_id),
            direct.map(stance).chain(indirect).collect::<Vec<_>>().join("; ")
        )
    });
    report.line(format!("{}:{}", shown.path, shown.line));
    report.list("Declared successors, newest first", successors);
    report.line(format!("\n{}\n", shown.text));

    report.list("It says", lineage.outgoing.iter().map(stance));
    let others = lineage.incoming.iter().filter(|row| !row.relation.is_succession());
    report.list(
        "Others say",
        others.map(|row| {
            format!("{} ({})", name(row.source_decision_id.unwrap_or_default()), stance(row))
        }),
    );
    report.list("Made in", &lineage.made_in);
    let citer = |row: &Relation| {
        let number =
            row.source_decision_id.map(|id| format!(" ({})", label(id))).unwrap_or_default();
        format!("{}:{}{number}", row.source_path, row.source_line)
    };
    let more = Some(lineage.cited_by_total - lineage.cited_by.len()).filter(|more| *more > 0);
    report.list(
        "Cited by",
        lineage.cited_by.iter().map(citer).chain(more.map(|more| format!("and {more} more"))),
    );
}
