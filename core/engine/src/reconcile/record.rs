//! What one run leaves for the next, in `state/`. Without it, a run only knows less.

use serde::{Deserialize, Serialize};
use vibecompass_format::merge::numbered::Numbered;
use vibecompass_format::merge::renumbering::Move;

use super::meeting::Meeting;
use crate::store::{ChangeSet, json_file};
use crate::{Host, Project, Result};

const PATH: &str = "state/reconcile.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    /// The last that had numbers to move.
    pub meeting: Option<Meeting>,
    /// Whether git had more to apply, which may cite the old numbers.
    pub is_pending: bool,
    given: Vec<Given>,
}

/// After an abort, files that git did not put back still cite the new number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Given {
    from: String,
    title: String,
    to: u64,
}

impl Record {
    pub async fn load(host: &Host, project: &Project) -> Result<Self> {
        let file = project.boundary.read_derived(host, project.path(PATH)).await?;
        let mut record: Self = file.json().ok().flatten().unwrap_or_default();
        record.meeting = record.meeting.filter(Meeting::names_only_commits);
        Ok(record)
    }

    pub fn number_for(&self, item: &Numbered) -> Option<u64> {
        let from = item.number.to_string();
        self.given
            .iter()
            .rfind(|given| given.from == from && given.title == item.title)
            .map(|given| given.to)
    }

    pub fn note(&mut self, moves: &[Move]) {
        for Move { item, to, .. } in moves.iter().filter(|moved| moved.is_new) {
            if self.number_for(item) != Some(*to) {
                self.given.push(Given {
                    from: item.number.to_string(),
                    title: item.title.clone(),
                    to: *to,
                });
            }
        }
    }

    pub fn save(&self, project: &Project, changes: &mut ChangeSet) {
        changes.put_optional(project.path(PATH), json_file(self));
    }
}
