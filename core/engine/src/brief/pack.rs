//! Fits units into the budget. Each step is tried on the whole Markdown, so the limit holds exactly.

use std::collections::HashSet;

use vibecompass_format::decision::label;

use super::describe::successor_notice;
use super::render::MOST_COMPACT;
use super::result::{Brief, FollowUp, Priority, Status};
use super::unit::{Body, Omission, Tier, Unit};
use super::{FOLLOW_UP_CAP, RESERVE_TOKENS, estimate_tokens, render};

const LEAST_COMPANION_ALLOWANCE: u64 = 1350;

pub struct Candidate {
    pub unit: Unit,
    /// Shown with it, or it is not shown.
    pub companions: Vec<Unit>,
}

impl From<Unit> for Candidate {
    fn from(unit: Unit) -> Self {
        Self { unit, companions: Vec::new() }
    }
}

/// What is known before packing.
pub struct Outlook {
    /// The status and its reason, if they do not depend on what fits.
    pub status: Option<(Status, String)>,
    pub follow_ups: Vec<FollowUp>,
}

struct Packer {
    brief: Brief,
    outlook: Outlook,
    /// In tier order. A slot is emptied when its unit is shown or covered.
    waiting: Vec<Option<Candidate>>,
    /// Halved at the last compaction, and lowered from there if the frame alone is over the budget.
    most_follow_ups: usize,
}

/// `brief` has no units yet.
pub fn pack(brief: Brief, outlook: Outlook, candidates: Vec<Candidate>) -> Brief {
    let mandatory =
        candidates.iter().take_while(|candidate| candidate.unit.tier == Tier::Mandatory).count();
    let waiting = candidates.into_iter().map(Some).collect();
    let mut packer = Packer { brief, outlook, waiting, most_follow_ups: FOLLOW_UP_CAP };
    let all_fit = (0..=MOST_COMPACT).any(|compaction| {
        packer.brief.render.compaction = compaction;
        if compaction == MOST_COMPACT {
            packer.most_follow_ups = FOLLOW_UP_CAP / 2;
        }
        packer.try_showing(0..mandatory)
    });
    if !all_fit {
        while !packer.settle() && packer.most_follow_ups > 0 {
            packer.most_follow_ups -= 1;
        }
    }
    for at in if all_fit { mandatory } else { 0 }..packer.waiting.len() {
        if packer.is_worth_trying(at) {
            packer.try_showing(at..at + 1);
        }
    }
    packer.finish()
}

impl Packer {
    fn shown_decisions(&self) -> HashSet<u64> {
        self.brief.units.iter().flat_map(Unit::members).map(|member| member.decision_id).collect()
    }

    fn is_worth_trying(&mut self, at: usize) -> bool {
        let (shown, budget) = (self.shown_decisions(), &self.brief.budget);
        let Some(Candidate { unit, companions }) = &mut self.waiting[at] else { return false };
        let is_new = |unit: &&Unit| !is_covered(unit, &shown);
        let cost: u64 =
            companions.iter().filter(is_new).map(|companion| companion.estimated_tokens).sum();
        if cost > LEAST_COMPANION_ALLOWANCE.max((budget.limit - RESERVE_TOKENS) / 4) {
            unit.omitted_reason = Some(Omission::CompanionsExceedAllowance);
            return false;
        }
        // Showing a unit frees at most its line among the follow-ups.
        let is_whole = unit.members().iter().all(|member| !shown.contains(&member.decision_id));
        !is_whole
            || budget.estimated_tokens + unit.estimated_tokens <= budget.limit + RESERVE_TOKENS / 4
    }

    /// Shows these candidates if all of them fit, and else leaves everything as it was.
    fn try_showing(&mut self, range: std::ops::Range<usize>) -> bool {
        let before = (
            self.brief.units.len(),
            self.brief.covered_by_other_units.len(),
            self.brief.budget.estimated_tokens,
        );
        let taken: Vec<Option<Candidate>> =
            self.waiting[range.clone()].iter_mut().map(Option::take).collect();
        let mut shown = self.shown_decisions();
        for Candidate { unit, companions } in taken.iter().flatten() {
            let mut adds_decision = |unit: &Unit| {
                unit.members().iter().filter(|member| shown.insert(member.decision_id)).count() > 0
            };
            if adds_decision(unit) || unit.members().is_empty() {
                self.brief.units.push(unit.clone());
            } else {
                note_covered(&mut self.brief, unit);
            }
            self.brief
                .units
                .extend(companions.iter().filter(|companion| adds_decision(companion)).cloned());
        }
        let fits = self.settle();
        if !fits {
            self.brief.units.truncate(before.0);
            self.brief.covered_by_other_units.truncate(before.1);
            self.brief.budget.estimated_tokens = before.2;
            self.waiting.splice(range, taken);
        }
        fits
    }

    /// Those still waiting, less any whose decisions are all shown.
    fn omitted(&self, shown: &HashSet<u64>) -> impl Iterator<Item = &Unit> {
        self.waiting
            .iter()
            .flatten()
            .map(|candidate| &candidate.unit)
            .filter(|unit| !is_covered(unit, shown))
    }

    /// Derives the status, the follow-ups and the estimate. Says whether the brief is within its budget.
    fn settle(&mut self) -> bool {
        let shown = self.shown_decisions();
        let omitted: Vec<&Unit> = self.omitted(&shown).collect();
        let status = self.status(&omitted);
        let follow_ups = self.follow_ups(&omitted, &shown);
        let brief = &mut self.brief;
        ((brief.status, brief.status_reason), brief.follow_ups) = (status, follow_ups);
        brief.render.follow_ups_shown = brief.follow_ups.len().min(self.most_follow_ups);

        // The Markdown prints its own estimate, whose digits count too.
        brief.budget.estimated_tokens = 0;
        let rest = render::markdown(brief).chars().count() as u64 - 1;
        let with_digits = |digits: u64| (rest + digits).div_ceil(4);
        let digits =
            (1..).find(|digits| u64::from(with_digits(*digits).ilog10()) < *digits).unwrap_or(1);
        brief.budget.estimated_tokens = with_digits(digits);
        brief.budget.estimated_tokens <= brief.budget.limit
    }

    fn status(&self, omitted: &[&Unit]) -> (Status, String) {
        let lacks_mandatory = omitted.iter().any(|unit| unit.tier == Tier::Mandatory);
        match &self.outlook.status {
            Some(status @ (Status::Incomplete, _)) => status.clone(),
            _ if lacks_mandatory => {
                (Status::Incomplete, "Something that the task needs did not fit the budget.".into())
            }
            Some(status) => status.clone(),
            None if omitted.is_empty() => (Status::Complete, "All that was picked fits.".into()),
            None => (
                Status::Partial,
                "Some picks did not fit the budget; they are among the follow-up reads.".into(),
            ),
        }
    }

    fn follow_ups(&self, omitted: &[&Unit], shown: &HashSet<u64>) -> Vec<FollowUp> {
        let lineages = self.brief.units.iter().filter_map(|unit| {
            if let Body::Lineage(lineage) = &unit.body { Some(lineage) } else { None }
        });
        let unknown = lineages
            .flat_map(|lineage| &lineage.unknown_incoming)
            .filter(|wording| !shown.contains(&wording.source_decision_id));
        let doubts = unknown.map(|wording| {
            let reason = format!("its wording may bear on {}", label(wording.target_decision_id));
            FollowUp::file(Priority::Lineage, &wording.path, reason)
                .about(wording.source_decision_id, &wording.title)
        });
        let own = omitted.iter().flat_map(|unit| reads_for(unit, shown)).chain(doubts);
        let mut all: Vec<FollowUp> = self.outlook.follow_ups.iter().cloned().chain(own).collect();
        all.sort_by_key(|read| {
            (
                read.priority,
                read.decision_id
                    .filter(|_| read.priority == Priority::Required)
                    .map(std::cmp::Reverse),
            )
        });
        let mut seen = HashSet::new();
        all.retain(|read| seen.insert((read.path.clone(), read.heading.clone())));
        all.iter_mut().zip(1..).for_each(|(read, rank)| read.rank = rank);
        all
    }

    fn finish(mut self) -> Brief {
        self.settle();
        debug_assert_eq!(
            self.brief.budget.estimated_tokens,
            estimate_tokens(&render::markdown(&self.brief))
        );
        let shown = self.shown_decisions();
        for Candidate { mut unit, companions } in self.waiting.into_iter().flatten() {
            if is_covered(&unit, &shown) {
                note_covered(&mut self.brief, &unit);
                continue;
            }
            unit.omitted_reason.get_or_insert(Omission::Budget);
            unit.companion_ids = (!companions.is_empty())
                .then(|| companions.into_iter().map(|companion| companion.id).collect());
            self.brief.omitted.push(unit);
        }
        self.brief
    }
}

fn is_covered(unit: &Unit, shown: &HashSet<u64>) -> bool {
    !unit.members().is_empty()
        && unit.members().iter().all(|member| shown.contains(&member.decision_id))
}

/// A unit that is itself shown, as another's companion, is not listed.
fn note_covered(brief: &mut Brief, unit: &Unit) {
    if brief.units.iter().all(|shown| shown.id != unit.id) {
        brief.covered_by_other_units.push(unit.id.clone());
    }
}

/// Where to read what an omitted unit would have shown.
fn reads_for(unit: &Unit, shown: &HashSet<u64>) -> Vec<FollowUp> {
    let priority = match unit.tier {
        Tier::Mandatory => Priority::Required,
        Tier::Ranked => Priority::Ranked,
        Tier::Optional => Priority::Optional,
    };
    let reason = unit.reasons.first().map_or("", String::as_str);
    let path = match &unit.body {
        Body::Lane(lane) => &lane.handoff_path,
        Body::Doc(doc) => &doc.path,
        Body::Note(note) => &note.path,
        Body::WatchOut(watch_out) => watch_out.items.place_to_look(),
        Body::Lineage(lineage) => {
            let successors: Vec<u64> =
                lineage.members[1..].iter().map(|member| member.decision_id).collect();
            let unseen =
                lineage.members.iter().filter(|member| !shown.contains(&member.decision_id));
            let reads = unseen.map(|member| {
                let reason = match member.decision_id == lineage.root_decision_id {
                    true => successor_notice(&successors) + reason,
                    false => format!("a declared successor of {}", label(lineage.root_decision_id)),
                };
                FollowUp::file(priority, &member.path, reason)
                    .about(member.decision_id, &member.title)
            });
            return reads.collect();
        }
    };
    vec![FollowUp::file(priority, path, reason)]
}
