//! What is looked for: words, their exact forms, and each two words that stand together.

use foldhash::{HashMap, HashSet};

use super::words::{self, Role};

/// What a phrase, a word of the first line and a word of a file's path count beside a plain word.
const PHRASE: f64 = 0.7;
const FIRST_LINE: f64 = 0.2;
const PATH: f64 = 0.3;
const GENERIC: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Word,
    Exact,
    /// The indexes of its words.
    Phrase(usize, usize),
}

pub struct Term {
    /// As it was first written, in lower case. Empty for a phrase.
    pub word: String,
    pub shape: Shape,
    pub weight: f64,
    /// How often the text has it. The rest come from paths.
    pub count: u32,
    /// Whether it is a word of the text that says what the text is about.
    pub is_topical: bool,
}

#[derive(Default)]
pub struct Query {
    pub terms: Vec<Term>,
    stems: HashMap<String, usize>,
    phrases: HashMap<(usize, usize), usize>,
    /// The first letters of the words, which spare most words of the memory the stemmer.
    beginnings: HashSet<[u8; 2]>,
}

impl Query {
    pub fn new(text: &str, paths: &[&str]) -> Self {
        let mut query = Self::default();
        for term in query.read(text) {
            query.terms[term].count += 1;
        }
        let mut weights: HashMap<usize, (f64, f64)> = HashMap::default();
        for term in query.read(text.lines().next().unwrap_or_default()) {
            weights.entry(term).or_default().0 = FIRST_LINE;
        }
        for path in paths {
            for term in query.read(path).into_iter().collect::<HashSet<_>>() {
                weights.entry(term).or_default().1 += 1.0 / paths.len() as f64;
            }
        }
        let generic: HashSet<usize> = query
            .stems
            .iter()
            .filter(|(stem, _)| words::is_generic(stem))
            .map(|(_, at)| *at)
            .collect();
        for (at, term) in query.terms.iter_mut().enumerate() {
            let (first_line, share_of_paths) = weights.get(&at).copied().unwrap_or_default();
            let factor = match term.shape {
                Shape::Phrase(..) => PHRASE,
                _ if generic.contains(&at) => GENERIC,
                _ => 1.0,
            };
            term.weight = factor
                * (f64::from(term.count).powf(0.3) + first_line + PATH * share_of_paths.sqrt());
            term.is_topical = term.count > 0 && term.shape == Shape::Word && !generic.contains(&at);
        }
        if !query.terms.iter().any(|term| term.is_topical) {
            query
                .terms
                .iter_mut()
                .for_each(|term| term.is_topical = term.count > 0 && term.shape == Shape::Word);
        }
        query
    }

    /// Adds the terms that are new, and gives the index of every one.
    fn read(&mut self, text: &str) -> Vec<usize> {
        let (mut found, mut previous) = (Vec::new(), None);
        super::chunks::for_each(text, |start, end| {
            words::split(&text[start..end], |word, role, _| match role {
                Role::Character => {}
                Role::Exact => {
                    // The word is named to the reader with its accents.
                    if let Some(folded) = previous.filter(|_| !word.is_ascii()) {
                        let folded: &mut Term = &mut self.terms[folded];
                        word.clone_into(&mut folded.word);
                    }
                    found.push(self.add_word(word, Shape::Exact));
                }
                Role::Word => {
                    let term = self.add_word(word, Shape::Word);
                    found.push(term);
                    found
                        .extend(previous.replace(term).map(|before| self.add_phrase(before, term)));
                }
            });
        });
        found
    }

    fn add_word(&mut self, word: &str, shape: Shape) -> usize {
        let long = words::spelled_out(word);
        let stem = words::stem(long);
        self.beginnings.insert(beginning(long));
        let at = *self.stems.entry(stem.into_owned()).or_insert(self.terms.len());
        self.add(at, word, shape)
    }

    fn add_phrase(&mut self, first: usize, second: usize) -> usize {
        let at = *self.phrases.entry((first, second)).or_insert(self.terms.len());
        self.add(at, "", Shape::Phrase(first, second))
    }

    fn add(&mut self, at: usize, word: &str, shape: Shape) -> usize {
        if at == self.terms.len() {
            self.terms.push(Term {
                word: word.to_owned(),
                shape,
                weight: 0.0,
                count: 0,
                is_topical: false,
            });
        }
        at
    }

    pub fn word(&self, word: &str) -> Option<usize> {
        let word = words::spelled_out(word);
        self.beginnings
            .contains(&beginning(word))
            .then(|| self.stems.get(&*words::stem(word)).copied())?
    }

    pub fn phrase(&self, first: usize, second: usize) -> Option<usize> {
        self.phrases.get(&(first, second)).copied()
    }
}

/// The stemmer keeps a word's first two letters, but turns the `y` of `dying` into `i`.
fn beginning(word: &str) -> [u8; 2] {
    let letter = |at| word.as_bytes().get(at).copied().unwrap_or_default();
    [letter(0), if letter(1) == b'y' { b'i' } else { letter(1) }]
}
