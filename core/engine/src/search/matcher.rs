//! Finds a query's terms in text. There is no index to go stale: every search reads all the text.

use foldhash::HashMap;

use super::query::Query;
use super::words::{self, Role};

pub struct Matcher<'q, 't> {
    query: &'q Query,
    /// Most chunks recur, so each is split and stemmed once. The value is a range of `steps`.
    known: HashMap<&'t str, (u32, u32)>,
    steps: Vec<Step>,
}

/// A term of a chunk. Those that the query lacks matter only as words between others.
#[derive(Clone, Copy)]
struct Step {
    term: Option<u32>,
    is_word: bool,
    offset: u32,
}

impl<'q, 't> Matcher<'q, 't> {
    pub fn new(query: &'q Query) -> Self {
        Self { query, known: HashMap::default(), steps: Vec::new() }
    }

    /// Calls `found` with each term and about where it starts. Gives the number of words.
    pub fn scan(&mut self, text: &'t str, mut found: impl FnMut(usize, usize)) -> u32 {
        let (mut length, mut previous) = (0, None);
        for (start, chunk) in words::chunks(text) {
            let (first, end) = *self
                .known
                .entry(chunk)
                .or_insert_with(|| learn(self.query, chunk, &mut self.steps));
            for step in &self.steps[first as usize..end as usize] {
                let term = step.term.map(|term| term as usize);
                if let Some(term) = term {
                    let offset = start + step.offset as usize;
                    found(term, offset);
                    if let Some(phrase) = previous
                        .filter(|_| step.is_word)
                        .and_then(|before| self.query.phrase(before, term))
                    {
                        found(phrase, offset);
                    }
                }
                if step.is_word {
                    (length, previous) = (length + 1, term);
                }
            }
        }
        length
    }
}

#[cold]
fn learn(query: &Query, chunk: &str, steps: &mut Vec<Step>) -> (u32, u32) {
    let first = steps.len() as u32;
    words::split(chunk, |word, role, offset| {
        let step = Step {
            term: query.word(word).map(|term| term as u32),
            is_word: role == Role::Word,
            offset: offset.min(chunk.len()) as u32,
        };
        steps.extend((step.is_word || step.term.is_some()).then_some(step));
    });
    (first, steps.len() as u32)
}
