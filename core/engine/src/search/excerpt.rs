//! The passage of an item that best shows why it matched.

use std::collections::HashSet;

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
    /// Of the file, where the most telling word is.
    pub line: u32,
}

/// Where a term stands, and which.
type Hit = (usize, usize);

impl<'t> Ranking<'_, 't> {
    /// `None` if the item matched by its title alone.
    pub fn excerpt(&mut self, item: &Item<'t>) -> Option<Excerpt> {
        let body = item.body();
        let marks = self.boilerplate.iter().flat_map(|(mark, _)| body.match_indices(*mark));
        let unsaid: HashSet<usize> = marks.flat_map(|(at, mark)| at..at + mark.len()).collect();
        let mut hits: Vec<Hit> = Vec::new();
        self.matcher.scan(body, |term, at| hits.push((body.floor_char_boundary(at), term)));
        hits.retain(|(at, _)| !unsaid.contains(at));
        hits.sort_unstable();

        let starts = block_starts(body);
        let block_of = |at: usize| starts[starts.partition_point(|start| *start <= at) - 1];
        let window = self.best_window(&hits, block_of);
        let (telling, _) =
            window.iter().min_by(|a, b| self.worth[b.1].total_cmp(&self.worth[a.1]))?;
        let first = window[0].0;
        Some(Excerpt {
            text: around(body, block_of(first), first),
            line: item.line_of(&body[*telling..]),
        })
    }

    /// The hits, close together in one block, whose distinct terms are worth most.
    fn best_window<'h>(&self, hits: &'h [Hit], block_of: impl Fn(usize) -> usize) -> &'h [Hit] {
        let mut inside = vec![0_u32; self.worth.len()];
        let (mut best, mut value, mut first) = ((0.0, 0..0), 0.0, 0);
        for (last, &(at, term)) in hits.iter().enumerate() {
            inside[term] += 1;
            value += if inside[term] == 1 { self.worth[term] } else { 0.0 };
            let floor = block_of(at).max(at.saturating_sub(WINDOW));
            while hits[first].0 < floor {
                let left = hits[first].1;
                inside[left] -= 1;
                value -= if inside[left] == 0 { self.worth[left] } else { 0.0 };
                first += 1;
            }
            // The margin lets the earliest of equals win, whatever the rounding.
            if value > best.0 * 1.001 {
                best = (value, first..last + 1);
            }
        }
        &hits[best.1]
    }
}

fn opens_section(line: &str) -> bool {
    markdown::heading(line).is_some() || label(line).is_some()
}

/// `Rationale`, and what follows, of `**Rationale:** …`.
fn label(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("**")?.split_once(":**").filter(|(name, _)| !name.contains('*'))
}

/// Of each paragraph, list item, table row and heading.
fn block_starts(body: &str) -> Vec<usize> {
    let mut follows_break = true;
    let starts = text::lines_at(body).filter(|(_, line)| {
        let opens = follows_break
            || opens_section(line)
            || line.starts_with('|')
            || markdown::list_item(line).is_some();
        follows_break = line.trim().is_empty() || line.starts_with(['#', '`']);
        opens
    });
    [0].into_iter().chain(starts.map(|(at, _)| at)).collect()
}

/// From the start of the sentence or of the block, if that is near.
fn around(body: &str, block: usize, at: usize) -> String {
    let floor = body.floor_char_boundary(at.saturating_sub(LEAD_IN)).max(block);
    let after = |mark: &&str| Some(floor + body[floor..at].rfind(mark)? + mark.len());
    let sentence = [". ", ".\n", ".\r", "。"]
        .iter()
        .filter_map(after)
        .max()
        .or((floor == block).then_some(block));
    let start = sentence.or_else(|| Some(floor + body[floor..at].find(' ')?)).unwrap_or(floor);
    let passage = opening(&body[start..]);
    if sentence.is_some() { passage } else { format!("… {passage}") }
}

/// The first few lines as one, up to the next heading or label.
pub fn opening(passage: &str) -> String {
    let passage = passage[..passage.floor_char_boundary(6 * LENGTH)].trim_start();
    let mut lines = text::lines(passage).filter(|line| !line.trim_start().starts_with("```"));
    let first = lines.next().unwrap_or_default();
    let first = match (markdown::heading(first), label(first)) {
        (Some((_, title)), _) => format!("{title}:"),
        (_, Some((name, rest))) => format!("{name}:{rest}"),
        _ => markdown::list_item(first).unwrap_or(first).to_owned(),
    };
    let rest = lines.take_while(|line| !opens_section(line) && !markdown::is_rule(line));
    text::shorten(&[&*first].into_iter().chain(rest).collect::<Vec<_>>().join(" "), LENGTH)
}
