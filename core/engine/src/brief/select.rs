//! Picks what a task should read, from its words, its files and its lane.

use std::collections::HashMap;

use vibecompass_format::architecture::OVERVIEW_PATH;
use vibecompass_format::lineage;
use vibecompass_format::lineage::reference::Evidence;
use vibecompass_format::markdown::{Markdown, escape};

use super::result::Selection;
use super::sources::{self, TaskFile};
use super::unit::Coverage;
use crate::project::places::Repos;
use crate::search::ranking::{self, Ranking};
use crate::search::{Content, Item, ItemKind, Library, Shape};
use crate::slug::slug;

/// What each sign adds, where the best match by words has 1.
const LANE_DOC: f64 = 3.0;
const LISTED_FILE: f64 = 1.5;
const LISTED_FOLDER: f64 = 0.8;
const FEATURE: f64 = 0.6;
const NAMED: f64 = 2.0;
/// Shared among the decisions that one file's comments cite.
const COMMENT: f64 = 1.5;
/// A pick needs this score, and this share of the best of its kind.
const FLOOR: f64 = 0.2;
const SHARE_OF_BEST: f64 = 0.35;
const MOST_DOCS: usize = 10;
const MOST_DECISIONS: usize = 14;
const MOST_NOTES: usize = 2;
const MOST_NEARBY: usize = 4;
const MOST_SEARCH_TERMS: usize = 6;

pub struct Task<'a> {
    /// The indexes of the decisions that it names.
    pub named: Vec<usize>,
    pub files: &'a [TaskFile],
    pub features: &'a [String],
    pub lane_docs: &'a [String],
    pub repos: &'a Repos,
}

#[derive(Default)]
pub struct Pick {
    pub item: usize,
    pub score: f64,
    /// Apart from its words.
    pub reasons: Vec<String>,
    pub coverage: Vec<Coverage>,
}

pub struct Picks {
    pub named: Vec<Pick>,
    /// Docs and decisions, best first.
    pub ranked: Vec<Pick>,
    pub notes: Vec<Pick>,
    /// When nothing matches, what shares some words.
    pub nearby: Vec<usize>,
    pub is_match: bool,
    pub selection: Selection,
    pub unmatched: Vec<String>,
}

/// The scores so far, and the reasons for all but words.
struct Tally {
    scores: Vec<f64>,
    picks: HashMap<usize, Pick>,
}

impl Tally {
    fn add(&mut self, item: usize, amount: f64, reason: String) -> &mut Pick {
        self.scores[item] += amount;
        let pick = self.picks.entry(item).or_default();
        pick.reasons.push(reason);
        pick
    }

    fn take(&mut self, item: usize) -> Pick {
        Pick { item, score: self.scores[item], ..self.picks.remove(&item).unwrap_or_default() }
    }
}

pub fn pick(library: &Library, ranking: &Ranking, task: &Task) -> Picks {
    let has_topic = ranking.has_topic();
    let mut tally = Tally { scores: vec![0.0; library.items.len()], picks: HashMap::new() };
    add_signs(library, task, &mut tally);
    let is_match = has_topic || !tally.picks.is_empty();
    // Words that only happen to occur may order the other picks, and add none.
    let weight = if has_topic { 1.0 } else { FLOOR / 2.0 };
    tally
        .scores
        .iter_mut()
        .zip(&ranking.scores)
        .for_each(|(score, words)| *score += weight * words);
    for (borrower, lender, amount) in ranking::loans(library, &tally.scores) {
        let verb =
            if library.items[borrower].kind() == ItemKind::Doc { "cites" } else { "cited by" };
        if amount >= FLOOR / 2.0 {
            tally.add(borrower, amount, format!("{verb} {}", library.items[lender].id()));
        } else {
            tally.scores[borrower] += amount;
        }
    }

    let mut order = ranking::best_first(&tally.scores);
    order.retain(|at| library.items[*at].file.path != OVERVIEW_PATH && !task.named.contains(at));
    let best_of = |kind, most| {
        let alike =
            order.iter().copied().filter(move |at| is_match && library.items[*at].kind() == kind);
        let best = alike.clone().next().map_or(0.0, |best| tally.scores[best].min(1.0));
        alike
            .take(most)
            .filter(|at| tally.scores[*at] >= FLOOR.max(SHARE_OF_BEST * best))
            .collect::<Vec<_>>()
    };
    let chosen =
        [best_of(ItemKind::Doc, MOST_DOCS), best_of(ItemKind::Decision, MOST_DECISIONS)].concat();
    let mut notes = best_of(ItemKind::Note, MOST_NOTES);
    let ranked: Vec<usize> = order.iter().copied().filter(|at| chosen.contains(at)).collect();
    add_notes_that_made(library, task.named.iter().chain(&ranked), &mut notes, &mut tally);

    let (selection, unmatched) = describe_words(ranking, has_topic);
    let [named, ranked, notes] = [&task.named, &ranked, &notes]
        .map(|items| items.iter().map(|at| tally.take(*at)).collect());
    let is_near = |at: &usize| {
        !is_match
            && ranking.counts[*at].iter().any(|count| ranking.query.terms[count.term].is_topical())
    };
    let nearby = order.into_iter().filter(is_near).take(MOST_NEARBY).collect();
    Picks { named, ranked, notes, nearby, is_match, selection, unmatched }
}

fn add_signs(library: &Library, task: &Task, tally: &mut Tally) {
    for at in &task.named {
        tally.add(*at, NAMED, "named in the task".into());
    }
    for (at, item) in library.items.iter().enumerate() {
        if task.lane_docs.iter().any(|doc| is_path_of(item, doc)) {
            tally.add(at, LANE_DOC, "the lane lists it".into());
        }
        if let Some(feature) = task.features.iter().find(|feature| is_feature_of(item, feature)) {
            tally.add(at, FEATURE, format!("feature {feature}"));
        }
        let coverage = sources::coverage(item, task.files, task.repos);
        if let Some(closest) = coverage.first() {
            let amount =
                if closest.evidence == Evidence::Explicit { LISTED_FILE } else { LISTED_FOLDER };
            let reason = format!("covers {}", escape::code(&closest.input));
            tally.add(at, amount, reason).coverage = coverage;
        }
    }
    let mut cited: indexmap::IndexMap<usize, (f64, &str)> = indexmap::IndexMap::new();
    for file in task.files {
        let items: Vec<usize> = file.cited.iter().filter_map(|id| library.index_of(*id)).collect();
        for at in &items {
            cited.entry(*at).or_insert((0.0, &file.written)).0 +=
                COMMENT / (items.len() as f64).sqrt();
        }
    }
    for (at, (amount, file)) in cited {
        tally.add(at, amount.min(COMMENT), format!("cited in a comment of {}", escape::code(file)));
    }
}

/// However much of the path was typed.
fn is_path_of(item: &Item, typed: &str) -> bool {
    item.kind() == ItemKind::Doc
        && crate::lane::identity(&item.file.path) == crate::lane::identity(typed)
}

/// By its slug, or its key with the domain.
fn is_feature_of(item: &Item, typed: &str) -> bool {
    let Content::Doc(facts) = item.content else { return false };
    let (domain, feature) =
        (facts.domain.as_deref().unwrap_or_default(), facts.feature.as_deref().unwrap_or_default());
    let typed = slug(typed, usize::MAX);
    !typed.is_empty()
        && [feature.to_owned(), format!("{domain} {feature}")]
            .iter()
            .any(|name| slug(name, usize::MAX) == typed)
}

/// A note that made one of the first decisions goes before the second that matched by words.
fn add_notes_that_made<'a>(
    library: &Library,
    picked: impl Iterator<Item = &'a usize>,
    notes: &mut Vec<usize>,
    tally: &mut Tally,
) {
    let mut makers = Vec::new();
    for entry in picked.filter_map(|at| library.items[*at].entry()) {
        let made_it = |at: &&usize| {
            let note = &library.items[**at];
            note.kind() == ItemKind::Note
                && lineage::made_in(&Markdown::parse(note.text)).contains(&entry.id)
        };
        if let Some(&note) = library.mentioning(entry.id).iter().rfind(made_it) {
            tally.add(note, 0.0, format!("made {}", vibecompass_format::decision::label(entry.id)));
            makers.push(note);
        }
        if makers.len() == MOST_NOTES {
            break;
        }
    }
    let first = notes.len().min(1);
    let all: indexmap::IndexSet<usize> =
        [&notes[..first], &makers, &notes[first..]].concat().into_iter().collect();
    *notes = all.into_iter().take(MOST_NOTES).collect();
}

/// With the words that the memory lacks.
fn describe_words(ranking: &Ranking, has_topic: bool) -> (Selection, Vec<String>) {
    let terms = &ranking.query.terms;
    let mut topical: Vec<usize> = ranking.topical().collect();
    // A word that the memory lacks is worth a search only in the code, so it comes last.
    topical.sort_by_key(|term| ranking.frequencies[*term].wrapping_sub(1));
    let words = |keep: &dyn Fn(usize) -> bool| -> Vec<String> {
        ranking.query.spell(&topical.iter().copied().filter(|term| keep(*term)).collect::<Vec<_>>())
    };
    let is_known = |term: usize| ranking.frequencies[term] > 0;
    let own_words = terms.iter().filter(|term| term.shape == Shape::Word && term.count > 0);
    let selection = Selection {
        query_terms: own_words.map(|term| term.word.clone()).collect(),
        distinctive_terms: words(&|term| ranking.is_distinctive(term)),
        topic_absent: !has_topic,
        search_terms: words(&|term| is_known(term) || !has_topic)
            .into_iter()
            .take(MOST_SEARCH_TERMS)
            .collect(),
    };
    (selection, words(&|term| !is_known(term)))
}
