//! What a model writes for a docs review: docs, a coverage plan and decisions, in fenced blocks.
//!
//! The command line and the browser both judge it by [`validate`].

mod blocks;
mod closer;
mod doc;
mod opener;
pub mod plan;
mod problem;
mod recommendation;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

pub use self::doc::ProposedDoc;
use self::opener::BlockKind;
use self::plan::CoveragePlan;
use self::problem::Problems;
pub use self::problem::{Problem, ProblemCode};
pub use self::recommendation::Recommendation;
use crate::{sort, text};

const MAX_BYTES: usize = 16 << 20;
const MAX_DOCS: usize = 2_000;
const MAX_DECISIONS: usize = 200;
/// Ends a reply that the model did not finish, so that no tool takes it for a whole one.
pub const CUT_OFF_LINE: &str =
    "<!-- vibecompass:cut-off: this reply is unfinished. Delete this line once it is whole. -->";

/// What is known of the project. It adds warnings, and no errors.
#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "ReviewContext")]
pub struct Context {
    /// What `state/docs-review-source-inventory.json` holds.
    #[ts(optional, type = "object | null")]
    pub inventory: Value,
    /// Whether there are earlier docs, which each area of the plan must then refer to.
    #[ts(as = "Option<bool>", optional)]
    pub has_anchors: bool,
}

#[derive(Serialize, TS)]
#[ts(rename = "ReviewVerdict")]
pub struct Verdict {
    pub ok: bool,
    /// In the order of their lines.
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub docs: Vec<ProposedDoc>,
    pub plan: Option<CoveragePlan>,
    pub decisions: Vec<Recommendation>,
}

pub fn validate(output: &str, context: &Context) -> Verdict {
    let mut problems = Problems::default();
    let blocks = if output.len() > MAX_BYTES {
        problems.error(ProblemCode::OutputTooLarge, 1, "the output is over the limit of 16 MB");
        Vec::new()
    } else {
        blocks::find(text::without_bom(output), &mut problems)
    };
    let of_kind = |kind| blocks.iter().filter(move |block| block.kind == kind);

    for (kind, name, most) in
        [(BlockKind::Doc, "docs", MAX_DOCS), (BlockKind::Decision, "decisions", MAX_DECISIONS)]
    {
        if let Some(extra) = of_kind(kind).nth(most) {
            let message = format!("the output is over the limit of {most} {name}");
            problems.error(ProblemCode::OutputTooLarge, extra.opener_line, &message);
        }
    }
    let plan = plan::read(of_kind(BlockKind::Plan), context, &mut problems);
    let docs = doc::read(of_kind(BlockKind::Doc).take(MAX_DOCS), &mut problems);
    let decisions = of_kind(BlockKind::Decision)
        .filter_map(|block| Recommendation::read(block, &mut problems))
        .collect();

    let Problems { mut errors, mut warnings } = problems;
    sort::by_key(&mut errors, |error| error.line);
    sort::by_key(&mut warnings, |warning| warning.code);
    Verdict { ok: errors.is_empty(), errors, warnings, docs, plan, decisions }
}
