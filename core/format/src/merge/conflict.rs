//! Git's conflict markers, and merging by lines.

use crate::text;

/// Longer than any rule or underline that a text is likely to hold.
const OWN_MARKER_LENGTH: usize = 173;

/// A file as each side of a merge would have it. Both hold all that merged cleanly.
#[derive(Clone)]
pub struct Conflict {
    pub base: String,
    /// Ours, then theirs.
    pub sides: [String; 2],
}

pub struct Merged {
    pub text: String,
    /// False if the text holds conflict markers.
    pub is_clean: bool,
}

#[derive(Default)]
struct Hunk {
    /// What both sides have above it.
    agreed: String,
    /// Ours, the base and theirs.
    versions: [String; 3],
}

/// Whether any line looks like the start of a conflict, if only as an example.
pub fn has_markers(text: &str) -> bool {
    text::lines(text::without_bom(text)).any(|line| marker(line, '<').is_some())
}

impl Conflict {
    /// `None` unless the text has markers, and they can be read in one way only.
    pub fn read(marked: &str, base: &str) -> Option<Self> {
        let length = text::lines(marked).find_map(|line| marker(line, '<'))?;
        let hunks = hunks(marked, length)?;
        let side =
            |at: usize| hunks.iter().flat_map(|hunk| [&*hunk.agreed, &hunk.versions[at]]).collect();
        // Git stores LF where the checkout may have CRLF.
        Some(Self {
            base: text::in_style_of(marked, &text::with_lf(base)),
            sides: [side(0), side(2)],
        })
    }

    /// Where both sides added lines at one place, it keeps both if `are_independent` says so.
    pub fn merge(&self, are_independent: impl Fn(&str, &str) -> bool) -> Merged {
        let [ours, theirs] = &self.sides;
        let [base, ours, theirs] =
            [&self.base, ours, theirs].map(|text| text::append_lines(text, ""));
        let mut options = diffy::MergeOptions::new();
        let marked = match options
            .set_conflict_marker_length(OWN_MARKER_LENGTH)
            .merge(&base, &ours, &theirs)
        {
            Ok(text) => return Merged { text, is_clean: true },
            Err(marked) => marked,
        };
        let whole = || vec![Hunk { agreed: String::new(), versions: [ours.clone(), base, theirs] }];
        let mut merged = Merged { text: String::new(), is_clean: true };
        for Hunk { agreed, versions } in hunks(&marked, OWN_MARKER_LENGTH).unwrap_or_else(whole) {
            merged.text.push_str(&agreed);
            match &versions {
                [ours, _, theirs] if ours == theirs => merged.text.push_str(ours),
                [ours, base, theirs] if base.is_empty() && are_independent(ours, theirs) => {
                    merged.text.extend([&**ours, theirs]);
                }
                [one, _, other] => {
                    let [open, middle, close] = ["<<<<<<< ours\n", "=======\n", ">>>>>>> theirs\n"]
                        .map(|line| text::in_style_of(&ours, line));
                    merged.text.extend([&*open, one, &middle, other, &close]);
                    merged.is_clean = false;
                }
            }
        }
        merged
    }
}

/// The last has only the text after the last conflict.
fn hunks(marked: &str, length: usize) -> Option<Vec<Hunk>> {
    let (mut hunks, mut hunk, mut within) = (Vec::new(), Hunk::default(), None);
    for line in marked.split_inclusive('\n') {
        let is = |mark: char| marker(line, mark) == Some(length);
        within = match within {
            None if is('<') => Some(0),
            Some(0) if is('|') => Some(1),
            Some(0 | 1) if is('=') => Some(2),
            Some(2) if is('>') => {
                hunks.push(std::mem::take(&mut hunk));
                None
            }
            Some(_) if "<|=>".chars().any(is) => return None,
            Some(version) => {
                hunk.versions[version].push_str(line);
                within
            }
            None => {
                hunk.agreed.push_str(line);
                None
            }
        };
    }
    hunks.push(hunk);
    within.is_none().then_some(hunks)
}

/// Its length, if the line is a marker of this kind.
fn marker(line: &str, mark: char) -> Option<usize> {
    let label = line.trim_start_matches(mark);
    let length = line.len() - label.len();
    (length >= 7 && label.chars().next().is_none_or(char::is_whitespace)).then_some(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKED: &str =
        "a\n<<<<<<< HEAD\nb\n||||||| base\n=======\nc\n>>>>>>> topic\nTitle\n=======\n";

    #[test]
    fn each_side_gets_all_that_merged_cleanly() {
        let conflict = Conflict::read(MARKED, "").unwrap();
        assert_eq!(conflict.sides, ["a\nb\nTitle\n=======\n", "a\nc\nTitle\n=======\n"]);
    }

    #[test]
    fn markers_that_could_be_read_in_two_ways_are_not_read() {
        for text in
            ["plain\n", "<<<<<<< a\nb\n=======\nc\n", &MARKED.replace("\nb\n", "\nb\n=======\n")]
        {
            assert!(Conflict::read(text, "").is_none(), "{text}");
        }
    }

    #[test]
    fn only_additions_can_both_be_kept() {
        let merge = |base: &str, are_independent: bool| {
            let conflict = Conflict::read(&MARKED.replace('\n', "\r\n"), base).unwrap();
            let merged = conflict.merge(|_, _| are_independent);
            assert_eq!(merged.is_clean, !has_markers(&merged.text));
            assert_eq!(text::with_lf(&merged.text).replace('\n', "\r\n"), merged.text);
            merged.text.replace("\r\n", " ")
        };
        assert_eq!(merge("a\nTitle\n=======\n", true), "a b c Title ======= ");
        let left = "a <<<<<<< ours b ======= c >>>>>>> theirs Title ======= ";
        assert_eq!(merge("a\nTitle\n=======\n", false), left);
        assert_eq!(merge("a\nold\nTitle\n=======\n", true), left);
    }
}
