//! The passage of an item that best shows why it matched.

use vibecompass_format::{markdown, text};

use super::library::Item;
use super::ranking::Ranking;

/// In code points.
const LENGTH: usize = 320;
/// In bytes: the matches must lie within the first, and so much before them may be shown.
const WINDOW: usize = 200;
const LEAD_IN: usize = 90;

pub struct Excerpt {
    pub text: String,
    /// Of the file.
    pub line: u32,
}

impl<'t> Ranking<'_, 't> {
    /// `None` if the item matched by its title alone.
    pub fn excerpt(&mut self, item: &Item<'t>) -> Option<Excerpt> {
        let body = item.body();
        let mut hits = Vec::new();
        self.matcher.scan(body, |term, at| hits.push((at, term)));
        hits.sort_unstable();

        let mut inside = vec![0_u32; self.worth.len()];
        let (mut best, mut value, mut first) = ((0.0, 0), 0.0, 0);
        for &(at, term) in &hits {
            inside[term] += 1;
            value += if inside[term] == 1 { self.worth[term] } else { 0.0 };
            while hits[first].0 + WINDOW < at {
                let left = hits[first].1;
                inside[left] -= 1;
                value -= if inside[left] == 0 { self.worth[left] } else { 0.0 };
                first += 1;
            }
            // The margin lets the earliest of equals win, whatever the rounding.
            if value > best.0 * 1.001 {
                best = (value, first);
            }
        }
        let at = body.floor_char_boundary(hits.get(best.1)?.0);
        let rarest = hits[best.1..].iter().take_while(|(other, _)| *other <= at + WINDOW);
        let (line_at, _) = rarest.min_by(|a, b| self.worth[b.1].total_cmp(&self.worth[a.1]))?;
        Some(Excerpt {
            text: around(body, at),
            line: item.line_of(&body[body.floor_char_boundary(*line_at)..]),
        })
    }
}

/// From the start of the sentence or the line, if that is near.
fn around(body: &str, at: usize) -> String {
    let floor = body.floor_char_boundary(at.saturating_sub(LEAD_IN));
    let after = |mark: &&str| Some(floor + body[floor..at].rfind(mark)? + mark.len());
    let sentence =
        [". ", "。", "\n", "\r"].iter().filter_map(after).max().or((floor == 0).then_some(0));
    let start = sentence.or_else(|| Some(floor + body[floor..at].find(' ')?)).unwrap_or(floor);
    let passage = opening(&body[start..]);
    if sentence.is_some() { passage } else { format!("… {passage}") }
}

/// The first few lines, as one, less their marks.
pub fn opening(passage: &str) -> String {
    let passage = &passage[..passage.floor_char_boundary(6 * LENGTH)];
    let mut bytes = 0;
    let lines = text::lines(passage).take_while(|line| {
        let is_past_matches = bytes > WINDOW + LEAD_IN;
        bytes += line.len() + 1;
        !(is_past_matches && (line.trim().is_empty() || line.starts_with(['#', '*'])))
    });
    let plain = lines.filter(|line| !line.trim_start().starts_with("```")).map(|line| {
        match markdown::heading(line) {
            Some((_, title)) => format!("{title}:"),
            None => line.replace("**", ""),
        }
    });
    text::shorten(&plain.collect::<Vec<_>>().join(" "), LENGTH)
}
