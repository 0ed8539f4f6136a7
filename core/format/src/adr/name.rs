//! What a record's path says about it.

use crate::text;

const INDEXES: [&str; 9] =
    ["log", "decision-log", "adr-log", "readme", "index", "_index", "summary", "toc", "contents"];

pub struct Name<'a> {
    /// The file's name less its extension, or that of a folder that holds just this record.
    pub stem: &'a str,
    /// Zero is a number that no decision can have.
    pub number: Option<u64>,
    pub date: Option<String>,
    /// What follows the number or the date.
    pub slug: &'a str,
}

impl<'a> Name<'a> {
    /// `None` unless it is a Markdown file.
    pub fn of(path: &'a str) -> Option<Self> {
        let bare = [".md", ".markdown", ".mdx"]
            .iter()
            .find_map(|end| text::strip_suffix_any_case(path, end))?;
        let mut names = bare.rsplit('/').map(Self::parse);
        let own = names.next()?;
        // `2024/README.md` lists a year, and `0007-cache/README.md` is a record.
        let folder = names
            .next()
            .filter(|folder| own.is_index() && folder.is_serial() && !folder.slug.is_empty());
        Some(folder.unwrap_or(own))
    }

    fn parse(stem: &'a str) -> Self {
        let is_gap = |c: char| matches!(c, '-' | '_' | ' ' | '.');
        // Any prefix may stand before `ADR`, as in `PAY-ADR-0017`.
        let keyword = stem.find("ADR-").map_or(stem, |at| &stem[at..]);
        let prefix = ["adr", "decision", "dr"]
            .iter()
            .find_map(|prefix| text::strip_prefix_any_case(keyword, prefix));
        let rest = prefix.unwrap_or(stem).trim_start_matches(is_gap);
        let (number, date, slug) = match (text::split_date(rest), text::split_digits(rest)) {
            (Some((date, slug)), _) if text::is_calendar_date(date) => {
                (None, Some(date.to_owned()), slug)
            }
            (_, Some((digits, slug))) if digits.len() >= 8 => {
                let date = format!("{}-{}-{}", &digits[..4], &digits[4..6], &digits[6..8]);
                (None, Some(date).filter(|date| text::is_calendar_date(date)), slug)
            }
            // `2fa.md` has no number, and `0007a-x.md` has one.
            (_, Some((digits, slug)))
                if digits.len() > 2 || !slug.starts_with(char::is_alphabetic) =>
            {
                (digits.parse().ok(), None, slug)
            }
            _ => (None, None, stem),
        };
        Self { stem, number, date, slug: slug.trim_start_matches(is_gap) }
    }

    /// Whether it is named as one of a series.
    pub fn is_serial(&self) -> bool {
        self.number.is_some() || self.date.is_some()
    }

    pub fn is_index(&self) -> bool {
        self.number.unwrap_or(0) == 0
            && self.date.is_none()
            && INDEXES.iter().any(|name| self.slug.eq_ignore_ascii_case(name))
    }

    /// `NNNN-title.md`, `YYYY-MM-DD-x.md`.
    pub fn is_pattern(&self) -> bool {
        let lower = self.stem.to_lowercase();
        ["nnn", "xxx", "yyyy"].iter().any(|mark| lower.trim_start_matches("adr-").starts_with(mark))
    }
}

/// Whether a name or a title says "template" and little else. `Use a template engine` does not.
pub fn says_template(name: &str) -> bool {
    let lower = name.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let stock =
        "template adr madr architecture decision record nygard short long full minimal bare new";
    words.contains(&"template")
        && words.iter().all(|word| stock.split(' ').any(|stock| stock == *word))
}
