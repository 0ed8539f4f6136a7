//! What is looked for: words, their exact forms, and each two words that stand together.

use foldhash::{HashMap, HashSet};
use vibecompass_format::decision::label;
use vibecompass_format::lineage::reference;

use super::words::{self, Role};

/// What a phrase, a word of the first line and a word of a file's path count beside a plain word.
const PHRASE: f64 = 0.7;
const FIRST_LINE: f64 = 0.2;
const PATH: f64 = 0.3;
const GENERIC: f64 = 0.5;
const USUAL_FILE_WORDS: [&str; 12] = [
    "index", "main", "mod", "lib", "app", "test", "tests", "spec", "util", "utils", "types",
    "readme",
];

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
    /// A word such as `fix`, which finds nothing by itself.
    pub is_generic: bool,
    /// Whether it is a word of a file's own name.
    pub names_file: bool,
}

impl Term {
    /// Whether it is a word of the text that says what the text is about.
    pub fn is_topical(&self) -> bool {
        self.count > 0 && self.shape == Shape::Word && !self.is_generic
    }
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
            let name =
                path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
            for term in query.read(name) {
                query.terms[term].names_file =
                    !USUAL_FILE_WORDS.contains(&query.terms[term].word.as_str());
            }
        }
        let is_subject = |term: &Term| {
            term.count > 0 && term.shape == Shape::Word && !words::is_generic(&term.word)
        };
        let has_subject = !paths.is_empty() || query.terms.iter().any(is_subject);
        for (at, term) in query.terms.iter_mut().enumerate() {
            let (first_line, share_of_paths) = weights.get(&at).copied().unwrap_or_default();
            term.is_generic = has_subject && words::is_generic(&term.word);
            let factor = match term.shape {
                Shape::Phrase(..) => PHRASE,
                _ if term.is_generic => GENERIC,
                _ => 1.0,
            };
            term.weight = factor
                * (f64::from(term.count).powf(0.3) + first_line + PATH * share_of_paths.sqrt());
        }
        for id in reference::ids(text).into_iter().map(label) {
            if let Some(digits) = query.word(&id["D-".len()..]) {
                query.terms[digits].word = id;
            }
        }
        query
    }

    /// These terms as a reader knows them. Pairs of characters that overlap are one word again.
    pub fn spell(&self, terms: &[usize]) -> Vec<String> {
        let asked: HashSet<usize> = terms.iter().copied().collect();
        let mut runs: Vec<(Vec<usize>, String)> = Vec::new();
        for (at, term) in self.terms.iter().enumerate().filter(|(at, _)| asked.contains(at)) {
            let first = term.word.chars().next().filter(|_| words::is_unspaced(&term.word));
            let goes_on = |(run, word): &&mut (Vec<usize>, String)| {
                first.is_some_and(|first| word.ends_with(first))
                    && self.phrase(run[run.len() - 1], at).is_some()
            };
            match runs.last_mut().filter(goes_on) {
                Some((run, word)) => {
                    run.push(at);
                    word.extend(term.word.chars().skip(1));
                }
                None => runs.push((vec![at], term.word.clone())),
            }
        }
        let places: HashMap<usize, usize> = terms.iter().copied().zip(0..).collect();
        runs.sort_by_key(|(run, _)| run.iter().map(|term| places[term]).min());
        runs.into_iter().map(|(_, word)| word).collect()
    }

    /// Adds the terms that are new, and gives the index of every one.
    fn read(&mut self, text: &str) -> Vec<usize> {
        let (mut found, mut previous) = (Vec::new(), None);
        super::chunks::for_each(text, |start, end| {
            words::split(&text[start..end], |word, role, _| match role {
                Role::Piece => {}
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
                is_generic: false,
                names_file: false,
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
