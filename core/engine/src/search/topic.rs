//! Tells whether the memory is about a query's subject at all, or only shares some of its words.

use super::query::Shape;
use super::ranking::{self, Count, Ranking};
use super::words;

/// So many of the best items are looked at.
const CANDIDATES: usize = 20;
/// In words.
const SHORT_TEXT: f64 = 500.0;
/// The share of a text that its subject takes, at the least.
const DENSE: f64 = 0.012;

impl Ranking<'_, '_> {
    pub fn has_topic(&self) -> bool {
        let total: f64 = self.topical().map(|term| self.importance(term)).sum();
        ranking::best_first(&self.scores)
            .into_iter()
            .take(CANDIDATES)
            .any(|item| self.is_about(item, total))
    }

    /// The indexes of the words that name the subject.
    pub fn topical(&self) -> impl Iterator<Item = usize> {
        (0..self.query.terms.len()).filter(|term| self.query.terms[*term].is_topical())
    }

    /// Whether few enough items have the term for it to tell them apart.
    pub fn is_distinctive(&self, term: usize) -> bool {
        self.frequencies[term] as usize <= (self.scores.len() / 3).max(3)
    }

    fn is_rare(&self, term: usize) -> bool {
        self.frequencies[term] as usize <= (self.scores.len() / 12).max(1)
    }

    fn importance(&self, term: usize) -> f64 {
        // In a script without spaces, every other pair of characters straddles two words.
        let is_chance =
            self.frequencies[term] == 0 && words::is_unspaced(&self.query.terms[term].word);
        ranking::rarity(self.frequencies[term], self.scores.len()).sqrt()
            * if is_chance { 0.6 } else { 1.0 }
    }

    /// However many of the other words are unknown, an item is about the subject if it has most of
    /// them, or has some in a way that is no accident: in its title, side by side, over and over,
    /// or in great number.
    fn is_about(&self, item: usize, total: f64) -> bool {
        let (terms, counts) = (&self.query.terms, &self.counts[item]);
        let words: Vec<&Count> =
            counts.iter().filter(|count| terms[count.term].is_topical()).collect();
        let missing = self.topical().count() - words.len();
        // One mention in a long text says less than one in a short text.
        let weight = |count: &Count| match count.in_title {
            0 => (f64::from(count.in_text) * SHORT_TEXT / self.lengths[item][0]).clamp(0.6, 1.0),
            _ => 1.0,
        };
        let coverage =
            words.iter().map(|count| weight(count) * self.importance(count.term)).sum::<f64>()
                / total;

        let is_short = self.lengths[item][0] <= SHORT_TEXT;
        let is_sign = |count: &&Count| count.in_title > 0 || (is_short && self.is_rare(count.term));
        let phrases: u32 = counts
            .iter()
            .filter(|count| self.is_telling(count.term))
            .map(|count| count.in_text.min(2) + count.in_title)
            .sum();
        (missing == 0 && !words.is_empty())
            || coverage > 0.6
            || self.is_named_in_title(item)
            || (missing == 1 && words.iter().any(is_sign))
            || words.iter().filter(|count| self.is_rare(count.term) && count.in_text >= 2).count()
                >= 2
            || phrases >= 2
            || (phrases == 1 && coverage >= 0.3)
            || (words.len() >= 8 && coverage >= 0.25)
    }

    /// The title has two of the words, or one that the text keeps coming back to.
    fn is_named_in_title(&self, item: usize) -> bool {
        let terms = &self.query.terms;
        let is_asked = |term: usize| terms[term].is_topical() || terms[term].names_file;
        let titled: Vec<&Count> = self.counts[item]
            .iter()
            .filter(|count| count.in_title > 0 && is_asked(count.term))
            .collect();
        // The long title of a long text shares a word with many a task.
        let one_may_do = self.lengths[item][0] <= SHORT_TEXT || self.topical().count() <= 3;
        let suffices = |count: &Count| {
            // A Vietnamese word is two syllables, and one alone means little.
            let word = &terms[count.term].word;
            let is_syllable =
                !word.is_ascii() && !words::is_unspaced(word) && word.chars().count() <= 6;
            !is_syllable
                && count.in_text >= 2
                && f64::from(count.in_text) >= DENSE * self.lengths[item][0]
        };
        titled.iter().any(|count| {
            self.is_distinctive(count.term)
                && (titled.len() >= 2 || (one_may_do && suffices(count)))
        })
    }

    /// Two of the subject's words side by side, or an identifier, that few items have.
    fn is_telling(&self, term: usize) -> bool {
        let terms = &self.query.terms;
        let is_compound = match terms[term].shape {
            Shape::Phrase(first, second) => terms[first].is_topical() && terms[second].is_topical(),
            Shape::Exact => terms[term].word.is_ascii(),
            Shape::Word => false,
        };
        is_compound && terms[term].count > 0 && self.is_distinctive(term)
    }
}
