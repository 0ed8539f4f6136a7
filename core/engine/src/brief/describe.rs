//! Makes units of what was picked.

use std::collections::HashSet;

use vibecompass_format::architecture::{self, ArchitectureFacts, DESCRIPTION, RETRIEVAL_GUIDANCE};
use vibecompass_format::decision::{Entry, label};
use vibecompass_format::lineage::{self, Link, RelationKind, reference};
use vibecompass_format::markdown::{self, Markdown};
use vibecompass_format::note::{self, NoteFacts};
use vibecompass_format::{hash, text};

use super::lane::LONGEST_TEXT;
use super::pack::Candidate;
use super::result::{FollowUp, Priority};
use super::select::Pick;
use super::unit::{
    Body, Declared, DocUnit, LineageUnit, Match, Member, NoteUnit, Role, Tier, Unit, UnknownWording,
};
use crate::search::ranking::Ranking;
use crate::search::{Content, Item, ItemKind, Library};

/// A doc that cites a decision of this file is shown only together with it.
const CROSS_CUTTING: &str = "decisions/cross-cutting.md";
const MOST_WORDS_NAMED: usize = 5;

pub struct Describer<'d, 'q, 't> {
    pub library: &'t Library<'t>,
    pub ranking: &'d mut Ranking<'q, 't>,
}

impl<'t> Describer<'_, '_, 't> {
    pub fn candidate(&mut self, pick: Pick, tier: Tier) -> Candidate {
        let item = &self.library.items[pick.item];
        let words = self.ranking.matched_words(pick.item);
        let mut reasons = pick.reasons;
        reasons.extend(
            (!words.is_empty()).then(|| {
                format!("matches {}", words[..words.len().min(MOST_WORDS_NAMED)].join(", "))
            }),
        );
        let (excerpt, excerpt_line) =
            self.ranking.excerpt(item).map(|found| (found.text, found.line)).unzip();
        let found = Match {
            matched_terms: words,
            score: (pick.score * 1000.0).round() / 1000.0,
            excerpt,
            excerpt_line,
        };
        let body = match &item.content {
            Content::Decision(entry) => Body::Lineage(self.lineage(item, entry, found)),
            Content::Doc(facts) => {
                Body::Doc(Box::new(DocUnit { relations: pick.coverage, ..doc(item, facts, found) }))
            }
            Content::Note(facts) => Body::Note(note(item, facts, found)),
        };
        let unit = Unit::new(tier, body, reasons);
        Candidate { companions: self.companions(&unit), unit }
    }

    pub fn nearby(&self, at: usize) -> FollowUp {
        let item = &self.library.items[at];
        let mut reason = format!("shares {}", self.ranking.matched_words(at).join(", "));
        let Some(entry) = item.entry() else {
            return FollowUp::file(Priority::Nearby, &item.file.path, reason);
        };
        let successors: Vec<u64> =
            self.library.successors(entry.id).iter().map(|next| next.decision_id).collect();
        reason.insert_str(0, &successor_notice(&successors));
        FollowUp::file(Priority::Nearby, &item.file.path, reason).about(entry.id, entry.title)
    }

    fn companions(&self, unit: &Unit) -> Vec<Unit> {
        let Body::Doc(doc) = &unit.body else { return Vec::new() };
        let shown =
            [&doc.description, &doc.retrieval_guidance, &doc.retrieval_scope, &doc.found.excerpt];
        let ids =
            reference::ids(&shown.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n"));
        let cited = ids.into_iter().filter_map(|id| self.library.decision(id));
        let companion = |(item, entry)| {
            let lineage = LineageUnit {
                companion_of: Some(unit.id.clone()),
                ..self.lineage(item, entry, Match::default())
            };
            Unit::new(
                Tier::Mandatory,
                Body::Lineage(lineage),
                vec![format!("cited by {}", doc.path)],
            )
        };
        cited
            .filter(|(item, _)| item.file.path == CROSS_CUTTING && !item.is_skipped())
            .map(companion)
            .collect()
    }

    fn lineage(&self, item: &Item, entry: &Entry, found: Match) -> LineageUnit {
        let library = self.library;
        let successors = library.successors(entry.id);
        let ids: HashSet<u64> =
            successors.iter().map(|next| next.decision_id).chain([entry.id]).collect();
        let later = successors.into_iter().filter_map(|next| {
            let (item, entry) = library.decision(next.decision_id)?;
            Some(Member { via: next.via, ..member(item, entry, Role::Successor, &ids) })
        });
        let members: Vec<Member> =
            [member(item, entry, Role::Root, &ids)].into_iter().chain(later).collect();

        let aimed = members.iter().flat_map(|member| library.incoming(member.decision_id));
        let unknown = aimed
            .filter(|(source, link)| link.kind == RelationKind::Unknown && !ids.contains(source));
        let wording = |(source, link): (u64, &Link)| {
            let (item, entry) = library.decision(source)?;
            Some(UnknownWording {
                source_decision_id: source,
                target_decision_id: link.target,
                title: entry.title.to_owned(),
                path: item.file.path.clone(),
                cue: link.cue.clone(),
                excerpt: link.excerpt.clone(),
            })
        };
        let citers = library.mentioning(entry.id).iter().map(|at| &library.items[*at]);
        LineageUnit {
            root_decision_id: entry.id,
            unknown_incoming: unknown.filter_map(wording).collect(),
            cited_by: citers.filter(|citer| citer.kind() == ItemKind::Doc).map(Item::id).collect(),
            found: unless_shown(found, [&members[0].decision, &members[0].impact]),
            members,
            companion_of: None,
        }
    }
}

/// For a decision that is only named, which must not pass for the last word either.
pub fn successor_notice(successors: &[u64]) -> String {
    let labels: Vec<String> = successors.iter().map(|id| label(*id)).collect();
    if labels.is_empty() { String::new() } else { format!("read with {}; ", labels.join(", ")) }
}

fn member(item: &Item, entry: &Entry, role: Role, members: &HashSet<u64>) -> Member {
    let (longest_decision, longest_impact) =
        if role == Role::Root { (650, 450) } else { (450, 300) };
    let impact = entry.labelled("Impact on prior decisions").or_else(|| entry.labelled("Impact"));
    let declared =
        item.links().iter().filter(|link| link.kind.is_declared()).map(|link| Declared {
            relation: link.kind,
            target_decision_id: link.target,
            extent: link.extent,
            scope: link.scope.clone(),
        });
    let declared_relations: Vec<Declared> = declared.collect();
    let changes_member = |declared: &&Declared| {
        declared.relation.is_succession() && members.contains(&declared.target_decision_id)
    };
    Member {
        role,
        decision_id: entry.id,
        title: entry.title.to_owned(),
        path: item.file.path.clone(),
        line: entry.line,
        date: entry.timestamp.map(|time| {
            text::split_date(time).map_or_else(|| text::cut(time, 40), |(date, _)| date.to_owned())
        }),
        decision: entry.decision.map(|decision| text::shorten(decision, longest_decision)),
        impact: impact.map(|impact| text::shorten(impact, longest_impact)),
        via: Vec::new(),
        successor_relations: declared_relations.iter().filter(changes_member).cloned().collect(),
        declared_relations,
        section_hash: hash::of_text(entry.text()),
    }
}

fn doc(item: &Item, facts: &ArchitectureFacts, found: Match) -> DocUnit {
    let body = Markdown::parse(item.body());
    let section = |title, longest| body.section_text(title).map(|text| gist(&text, longest));
    let (description, retrieval_guidance) =
        (section(DESCRIPTION, 600), section(RETRIEVAL_GUIDANCE, 450));
    let sections = [(DESCRIPTION, &description), (RETRIEVAL_GUIDANCE, &retrieval_guidance)];
    DocUnit {
        path: item.file.path.clone(),
        domain: facts.domain.clone(),
        feature: facts.feature.clone(),
        component: facts.component.clone(),
        status: facts.status.clone(),
        retrieval_scope: architecture::retrieval_scope(&body)
            .map(|scope| text::shorten(&scope, LONGEST_TEXT)),
        missing_sections: sections
            .iter()
            .filter(|(_, text)| text.is_none())
            .map(|(title, _)| (*title).to_owned())
            .collect(),
        found: unless_shown(found, [&description, &retrieval_guidance]),
        description,
        retrieval_guidance,
        source_hash: item.file.content_hash.clone(),
        relations: Vec::new(),
    }
}

fn note(item: &Item, facts: &NoteFacts, found: Match) -> NoteUnit {
    let body = Markdown::parse(item.text);
    let next_session = body.section_text(note::NEXT_STEPS).map(|text| gist(&text, LONGEST_TEXT));
    NoteUnit {
        path: item.file.path.clone(),
        title: item.title.to_string(),
        date: facts.session_date.clone(),
        number: facts.session_number,
        made_decision_ids: lineage::made_in(&body),
        found: unless_shown(found, [&next_session]),
        next_session,
        source_hash: item.file.content_hash.clone(),
    }
}

/// A list of one item needs no mark.
fn gist(section: &str, longest: usize) -> String {
    let only_item = markdown::list_item(section)
        .filter(|item| text::lines(item).skip(1).all(|line| markdown::list_item(line).is_none()));
    text::shorten(only_item.unwrap_or(section), longest)
}

/// Drops an excerpt whose matching words the unit's own text has too.
fn unless_shown<const N: usize>(found: Match, shown: [&Option<String>; N]) -> Match {
    let shown =
        shown.into_iter().flatten().map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");
    let excerpt = found.excerpt.as_deref().unwrap_or_default().to_lowercase();
    let mut words = found.matched_terms.iter().filter(|word| excerpt.contains(*word)).peekable();
    let is_shown = words.peek().is_some() && words.all(|word| shown.contains(word));
    if is_shown { Match { excerpt: None, excerpt_line: None, ..found } } else { found }
}
