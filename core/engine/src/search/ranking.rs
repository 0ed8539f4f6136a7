//! Scores every item against a query: BM25 over text and titles, then a step along citations.

use super::library::{Item, ItemKind, Library};
use super::matcher::Matcher;
use super::query::Query;

/// BM25's two constants, for the text and for the title. Repeats count for long in a long record.
const TEXT: (f64, f64) = (3.0, 0.85);
const TITLE: (f64, f64) = (1.2, 0.5);
const TITLE_WEIGHT: f64 = 0.6;
/// A word that recurs where it occurs is a subject, and not an aside.
const BURSTINESS: f64 = 0.25;
/// So many of the best items lend to what they cite, and so much.
const LENDERS: usize = 10;
const LENT_BY_DECISION: f64 = 0.25;
const LENT_BY_DOC: f64 = 0.5;

/// How often one item has one term.
#[derive(Clone, Copy)]
pub struct Count {
    pub term: usize,
    pub in_text: u32,
    pub in_title: u32,
}

pub struct Ranking<'q, 't> {
    pub query: &'q Query,
    pub matcher: Matcher<'q, 't>,
    /// For each item. The best has 1.
    pub scores: Vec<f64>,
    pub counts: Vec<Vec<Count>>,
    /// For each item, the words of its text and of its title.
    pub lengths: Vec<[f64; 2]>,
    /// For each term, the number of items that have it.
    pub frequencies: Vec<u32>,
    /// For each term, what finding it is worth.
    pub worth: Vec<f64>,
    /// The marks of the format that hold terms, each with those terms.
    pub boilerplate: Vec<(&'t str, Vec<usize>)>,
}

impl<'q, 't> Ranking<'q, 't> {
    pub fn new(library: &'t Library, query: &'q Query) -> Self {
        let mut matcher = Matcher::new(query);
        let mut slots = vec![usize::MAX; query.terms.len()];
        let mut boilerplate = Vec::new();
        for mark in &library.boilerplate {
            let mut terms = Vec::new();
            matcher.scan(mark, |term, _| terms.push(term));
            boilerplate.extend((!terms.is_empty()).then_some((mark.as_str(), terms)));
        }
        let measure = |item: &'t Item| measure(item, &mut matcher, &boilerplate, &mut slots);
        let (counts, lengths): (Vec<Vec<Count>>, Vec<[f64; 2]>) =
            library.items.iter().map(measure).unzip();

        let (mut frequencies, mut totals) =
            (vec![0; query.terms.len()], vec![0; query.terms.len()]);
        for count in counts.iter().flatten() {
            frequencies[count.term] += 1;
            totals[count.term] += count.in_text.max(1);
        }
        let worth = query.terms.iter().zip(frequencies.iter().zip(totals)).map(
            |(term, (&frequency, total))| {
                let burst = f64::from(total) / f64::from(frequency.max(1));
                term.weight * rarity(frequency, counts.len()) * burst.powf(BURSTINESS)
            },
        );
        let worth: Vec<f64> = worth.collect();

        let usual = [ItemKind::Doc, ItemKind::Decision, ItemKind::Note].map(|kind| {
            let alike = library.items.iter().zip(&lengths).filter(|(item, _)| item.kind() == kind);
            [0, 1].map(|field| {
                alike.clone().map(|(_, length)| length[field]).sum::<f64>().max(1.0)
                    / alike.clone().count() as f64
            })
        });
        let score = |((item, counts), length): ((&Item, &Vec<Count>), &[f64; 2])| {
            let [text, title] =
                [0, 1].map(|field| length[field] / usual[item.kind() as usize][field]);
            let of_term = |count: &Count| {
                saturated(count.in_text, text, TEXT)
                    + TITLE_WEIGHT * saturated(count.in_title, title, TITLE)
            };
            counts.iter().map(|count| worth[count.term] * of_term(count)).sum()
        };
        let mut scores: Vec<f64> =
            library.items.iter().zip(&counts).zip(&lengths).map(score).collect();
        let best = scores.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        scores.iter_mut().for_each(|score| *score /= best);
        Self { query, matcher, scores, counts, lengths, frequencies, worth, boilerplate }
    }

    /// The words of the query's text that an item has, the most telling first.
    pub fn matched_words(&self, item: usize) -> Vec<String> {
        let is_word = |term: &usize| self.query.terms[*term].is_topical();
        let mut terms: Vec<usize> =
            self.counts[item].iter().map(|count| count.term).filter(is_word).collect();
        terms.sort_by(|a, b| self.worth[*b].total_cmp(&self.worth[*a]).then(a.cmp(b)));
        self.query.spell(&terms)
    }
}

/// The item's terms, and the lengths of its text and its title. `slots` is scratch.
fn measure<'t>(
    item: &'t Item,
    matcher: &mut Matcher<'_, 't>,
    boilerplate: &[(&str, Vec<usize>)],
    slots: &mut [usize],
) -> (Vec<Count>, [f64; 2]) {
    let mut counts: Vec<Count> = Vec::new();
    let mut scan = |text: &'t str, is_title: bool| {
        matcher.scan(text, |term, _| {
            if counts.get(slots[term]).is_none_or(|count| count.term != term) {
                slots[term] = counts.len();
                counts.push(Count { term, in_text: 0, in_title: 0 });
            }
            let count = &mut counts[slots[term]];
            *(if is_title { &mut count.in_title } else { &mut count.in_text }) += 1;
        })
    };
    if item.is_skipped() {
        return (Vec::new(), [0.0; 2]);
    }
    let name = item
        .file
        .path
        .strip_prefix("architecture/")
        .map_or("", |name| &name[..name.len() - ".md".len()]);
    let lengths = [scan(item.text, false), scan(&item.title, true) + scan(name, true)];
    for (mark, terms) in boilerplate {
        let times = item.text.matches(mark).count() as u32;
        for term in terms.iter().filter(|_| times > 0) {
            if let Some(count) = counts.get_mut(slots[*term]).filter(|count| count.term == *term) {
                count.in_text = count.in_text.saturating_sub(times);
            }
        }
    }
    counts.retain(|count| count.in_text + count.in_title > 0);
    // A generic word may order what was found, and finds nothing.
    let terms = &matcher.query.terms;
    if counts.iter().all(|count| terms[count.term].is_generic) {
        counts.clear();
    }
    (counts, lengths.map(f64::from))
}

pub fn rarity(frequency: u32, items: usize) -> f64 {
    let frequency = f64::from(frequency.max(1));
    (1.0 + ((items as f64 - frequency).max(0.0) + 0.5) / (frequency + 0.5)).ln()
}

fn saturated(count: u32, relative_length: f64, (k1, b): (f64, f64)) -> f64 {
    let count = f64::from(count);
    count * (k1 + 1.0) / (count + k1 * (1.0 - b + b * relative_length))
}

/// The indexes of the items that scored, best first.
pub fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).filter(|at| scores[*at] > 0.0).collect();
    order.sort_unstable_by(|a, b| scores[*b].total_cmp(&scores[*a]).then(b.cmp(a)));
    order
}

/// What an item is lent through a citation: its index, the lender's, and the amount.
pub type Loan = (usize, usize, f64);

/// The best matches often build on the decision that settled the matter, so they lend to what they
/// cite. A decision also lends to the docs that cite it.
pub fn loans(library: &Library, scores: &[f64]) -> Vec<Loan> {
    let mut loans = Vec::new();
    for lender in best_first(scores).into_iter().take(LENDERS) {
        let (item, strength) = (&library.items[lender], scores[lender].min(1.0).powi(3));
        let rate = if item.kind() == ItemKind::Doc { LENT_BY_DOC } else { LENT_BY_DECISION };
        let total: u32 = item.mentions.iter().map(|(_, count)| count).sum();
        loans.extend(item.mentions.iter().filter_map(|(id, count)| {
            Some((
                library.index_of(*id)?,
                lender,
                rate * strength * (f64::from(*count) / f64::from(total)).sqrt(),
            ))
        }));
        let citers = item.entry().map_or(&[][..], |entry| library.mentioning(entry.id));
        let docs = citers.iter().filter(|at| library.items[**at].kind() == ItemKind::Doc);
        let share = (docs.clone().count() as f64).sqrt().recip();
        loans.extend(docs.map(|doc| (*doc, lender, LENT_BY_DECISION * strength * share)));
    }
    loans.retain(|(borrower, ..)| !library.items[*borrower].is_skipped());
    loans
}
