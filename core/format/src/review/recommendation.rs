//! A decision that a review recommends. It gets its number when it is applied.

use serde::Serialize;
use ts_rs::TS;

use super::blocks::Block;
use super::problem::{ProblemCode, Problems};
use crate::markdown::Markdown;
use crate::{decision, js, text};

const LABELS: [&str; 4] = ["Title", "Decision", "Rationale", "Context"];

#[derive(Serialize, TS)]
#[ts(rename = "DecisionRecommendation")]
pub struct Recommendation {
    /// A file directly under `decisions/`.
    pub target: String,
    pub title: String,
    pub decision: String,
    pub rationale: String,
    pub context: Option<String>,
}

impl Recommendation {
    pub(super) fn read(block: &Block, problems: &mut Problems) -> Option<Self> {
        let (target, line) = (&block.value, block.opener_line);
        if !decision::is_target(target) {
            let message =
                "the target must be decisions/<name>.md, and not INDEX, README or EXAMPLE";
            problems.error(ProblemCode::InvalidDecisionTarget, line, message).about(target);
        }
        let values = fields(block.body);
        for (label, _) in LABELS.iter().zip(&values).take(3).filter(|(_, value)| value.is_none()) {
            let message = format!("no **{label}:** text");
            problems.error(ProblemCode::MissingDecisionField, line, &message).about(target);
        }
        let [title, decision, rationale, context] = values;
        Some(Self {
            target: target.clone(),
            title: title?,
            decision: decision?,
            rationale: rationale?,
            context,
        })
    }
}

/// The text under each of [`LABELS`]. Of a repeated label, the last counts.
/// Lines are trimmed, except those of code.
fn fields(body: &str) -> [Option<String>; 4] {
    let mut values: [Vec<&str>; 4] = Default::default();
    let mut current: Option<usize> = None;
    for line in &Markdown::parse_forgiving(body).lines {
        if let Some(label) = current.filter(|_| line.is_fenced) {
            values[label].push(line.text);
            continue;
        }
        let rest = match split_label(line.text) {
            Some((label, rest)) => {
                values[label].clear();
                current = Some(label);
                rest
            }
            None => line.text,
        };
        if let Some(label) = current {
            values[label].extend(js::non_blank(rest));
        }
    }
    values.map(|lines| (!lines.is_empty()).then(|| lines.join("\n")))
}

fn split_label(line: &str) -> Option<(usize, &str)> {
    let line = js::trim_start(line).strip_prefix("**")?;
    LABELS.iter().enumerate().find_map(|(index, label)| {
        let rest = text::strip_prefix_any_case(line, label)?;
        Some((index, rest.strip_prefix(":**").or_else(|| rest.strip_prefix("**:"))?))
    })
}
