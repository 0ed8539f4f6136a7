//! Which decisions the log held when a lane was opened.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;
use vibecompass_format::memory::Memory;
use vibecompass_format::yaml;

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DecisionSnapshot {
    pub highest_decision_id: Option<u64>,
    /// The runs of lower numbers that it lacked, which another branch may bring.
    #[serde(skip)]
    gaps: Vec<(u64, u64)>,
}

impl DecisionSnapshot {
    /// As `session.yaml` holds it.
    pub(super) fn take(memory: &Memory) -> Value {
        let mut ids: Vec<u64> =
            memory.decisions().iter().map(|entry| entry.id).chain([0]).collect();
        ids.sort_unstable();
        let gaps = ids.windows(2).filter(|pair| pair[1] > pair[0] + 1);
        let gaps: Vec<String> =
            gaps.map(|pair| format!("{}..{}", pair[0] + 1, pair[1] - 1)).collect();
        let mut fields = json!({ "highest_decision_id": memory.highest_decision_id() });
        if !gaps.is_empty() {
            fields["absent"] = gaps.join(" ").into();
        }
        fields
    }

    pub(super) fn read(fields: &Value) -> Self {
        let gap = |run: &str| {
            let (first, last) = run.split_once("..")?;
            first.parse().ok().zip(last.parse().ok())
        };
        Self {
            highest_decision_id: fields["highest_decision_id"].as_u64(),
            gaps: yaml::text(&fields["absent"])
                .unwrap_or_default()
                .split(' ')
                .filter_map(gap)
                .collect(),
        }
    }

    pub fn lacks(&self, id: u64) -> bool {
        let next_gap = self.gaps.get(self.gaps.partition_point(|(_, last)| *last < id));
        self.highest_decision_id < Some(id) || next_gap.is_some_and(|(first, _)| *first <= id)
    }
}
