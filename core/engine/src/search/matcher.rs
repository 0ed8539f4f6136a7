//! Finds a query's terms in text. There is no index to go stale: every search reads all the text.

use foldhash::HashMap;

use super::chunks;
use super::query::Query;
use super::words::{self, Role};

/// Most chunks recur, so each is split and stemmed once.
pub struct Matcher<'q, 't> {
    pub query: &'q Query,
    /// Nearly all fit a number, which compares faster than a string.
    short: HashMap<[u64; 2], Known>,
    long: HashMap<&'t str, Known>,
    hits: Vec<Hit>,
}

/// What one chunk holds.
#[derive(Clone, Copy)]
struct Known {
    words: u32,
    /// A range of the matcher's `hits`.
    first: u32,
    end: u32,
}

/// A term of the query in a chunk.
struct Hit {
    term: usize,
    /// Among the chunk's words, if it is one.
    position: Option<u32>,
    offset: usize,
}

impl<'q, 't> Matcher<'q, 't> {
    pub fn new(query: &'q Query) -> Self {
        Self { query, short: HashMap::default(), long: HashMap::default(), hits: Vec::new() }
    }

    /// Calls `found` with each term and about where it starts. Gives the number of words.
    pub fn scan(&mut self, text: &'t str, mut found: impl FnMut(usize, usize)) -> u32 {
        // The last word that the query has, and the position just after it.
        let (mut length, mut previous) = (0, (0, u32::MAX));
        chunks::for_each(text, |start, end| {
            let key = packed(&text.as_bytes()[start..], end - start);
            let known = key
                .and_then(|key| self.short.get(&key).copied())
                .unwrap_or_else(|| self.learn(&text[start..end], key));
            for &Hit { term, position, offset } in
                &self.hits[known.first as usize..known.end as usize]
            {
                found(term, start + offset);
                let Some(position) = position.map(|inner| length + inner) else { continue };
                if let Some(phrase) =
                    (previous.1 == position).then(|| self.query.phrase(previous.0, term)).flatten()
                {
                    found(phrase, start + offset);
                }
                previous = (term, position + 1);
            }
            length += known.words;
        });
        length
    }

    #[cold]
    fn learn(&mut self, chunk: &'t str, key: Option<[u64; 2]>) -> Known {
        if key.is_none()
            && let Some(known) = self.long.get(chunk)
        {
            return *known;
        }
        let (first, mut words) = (self.hits.len() as u32, 0);
        words::split(chunk, |word, role, offset| {
            let position = (role == Role::Word).then_some(words);
            self.hits.extend(self.query.word(word).map(|term| Hit {
                term,
                position,
                offset: offset.min(chunk.len()),
            }));
            words += u32::from(position.is_some());
        });
        let known = Known { words, first, end: self.hits.len() as u32 };
        match key {
            Some(key) => self.short.insert(key, known),
            None => self.long.insert(chunk, known),
        };
        known
    }
}

/// The first `length` bytes, where one load can get them. No chunk holds a zero byte.
fn packed(bytes: &[u8], length: usize) -> Option<[u64; 2]> {
    let all = u128::from_le_bytes(*bytes.first_chunk()?);
    let kept = all & (u128::MAX >> (8 * 16_usize.checked_sub(length)?));
    Some([kept as u64, (kept >> 64) as u64])
}
