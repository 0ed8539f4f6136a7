//! A brief as Markdown. Whatever came from a file or a user is folded to one line, behind a label.

mod units;

use std::collections::HashSet;

use vibecompass_format::markdown::escape;
use vibecompass_format::text;

pub use self::units::unit_alone;
use super::result::{Brief, Status};
use super::unit::{Body, Unit};

/// For each level of compaction: the length of a free text, and the number of files and of gaps.
const TEXT_LENGTH: [usize; 4] = [400, 240, 160, 100];
const FILES_SHOWN: [usize; 4] = [6, 3, 1, 0];
const GAPS_SHOWN: [usize; 4] = [6, 4, 2, 1];
pub const MOST_COMPACT: usize = TEXT_LENGTH.len() - 1;

pub fn markdown(brief: &Brief) -> String {
    let frame = Frame { brief, compaction: brief.render.compaction.min(MOST_COMPACT) };
    let is_incomplete = brief.status == Status::Incomplete;
    let mut blocks = vec!["# Session brief".to_owned()];
    if is_incomplete {
        blocks.extend([
            "**INCOMPLETE — read these before planning:**".to_owned(),
            frame.follow_ups(),
        ]);
    }
    blocks.extend([frame.status(), frame.facts(), frame.advice()]);

    let mut shown = HashSet::new();
    for (at, heading) in
        ["", "## Decisions", "## Architecture docs", "## Session notes", "## Watch-outs"]
            .into_iter()
            .enumerate()
    {
        let mut units = brief.units.iter().filter(|unit| section_of(unit) == at).peekable();
        blocks.extend(units.peek().map(|_| heading.to_owned()));
        blocks.extend(units.map(|unit| units::unit(unit, &mut shown)));
    }
    if !is_incomplete && !brief.follow_ups.is_empty() {
        let heading = if brief.status == Status::NoMatch {
            "## Nearby memory (shares task words only)"
        } else {
            "## Follow-up reads"
        };
        blocks.extend([heading.to_owned(), frame.follow_ups()]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn section_of(unit: &Unit) -> usize {
    match unit.body {
        Body::Lane(_) => 0,
        Body::Lineage(_) => 1,
        Body::Doc(_) => 2,
        Body::Note(_) => 3,
        Body::WatchOut(_) => 4,
    }
}

/// All that is not a unit.
struct Frame<'b> {
    brief: &'b Brief,
    compaction: usize,
}

impl Frame<'_> {
    fn text(&self, text: &str) -> String {
        line(text, TEXT_LENGTH[self.compaction])
    }

    fn path(&self, path: &str) -> String {
        escape::code(&text::cut(path, TEXT_LENGTH[self.compaction]))
    }

    fn search_terms(&self) -> Option<String> {
        let terms: Vec<String> = self
            .brief
            .selection
            .search_terms
            .iter()
            .map(|term| escape::code(&text::cut(term, 40)))
            .collect();
        (!terms.is_empty()).then(|| terms.join(", "))
    }

    fn status(&self) -> String {
        let brief = self.brief;
        let terms = self.search_terms().filter(|_| brief.status == Status::NoMatch);
        let advice = terms
            .map(|terms| format!(" That is no proof, so search for {terms}."))
            .unwrap_or_default();
        format!("**Status: {}** — {}{advice}", brief.status, self.text(&brief.status_reason))
    }

    fn facts(&self) -> String {
        let Brief { task, inputs, source, budget, orientation, gaps, .. } = self.brief;
        let files = inputs.files.iter().map(|file| self.path(file));
        let lane = inputs.lane_id.as_deref().map_or("none".into(), escape::code);
        let facts = [
            Some(format!("Task: {}", self.text(task))),
            (!inputs.files.is_empty()).then(|| {
                format!("Files: {}", first_of(files, FILES_SHOWN[self.compaction]).join(", "))
            }),
            Some(format!("Lane: {lane} · Root: {}", self.path(&source.root_dir.to_string()))),
            Some(format!("Estimated size: {} of {} tokens", budget.estimated_tokens, budget.limit)),
            (orientation.exists == Some(true))
                .then(|| format!("Orientation: {}", self.path(&orientation.path))),
        ];
        let gaps = gaps
            .iter()
            .take(GAPS_SHOWN[self.compaction])
            .map(|gap| format!("Gap: {}", self.text(&gap.message)));
        bullets("", facts.into_iter().flatten().chain(gaps))
    }

    fn advice(&self) -> String {
        if self.brief.status == Status::NoMatch {
            return String::new();
        }
        let search = self
            .search_terms()
            .map(|terms| format!(" Search further for {terms}."))
            .unwrap_or_default();
        let (how, evidence) = match self.compaction {
            0 => (
                ": its excerpts are cut, and it can miss what matters most. `vibecompass show D-NNN` prints a whole decision, and `vibecompass search` finds more",
                "A successor is listed only where a later decision declares the change. One that is only implied is not, so check before you rely on a decision.",
            ),
            _ => ("", "Only declared successors are listed."),
        };
        format!(
            "> Use this brief as a starting point, not the whole context{how}.{search}\n>\n> {evidence}"
        )
    }

    fn follow_ups(&self) -> String {
        let (reads, shown) = (&self.brief.follow_ups, self.brief.render.follow_ups_shown);
        let longest = TEXT_LENGTH[self.compaction] / 2;
        let lines = reads.iter().take(shown).zip(1..).map(|(read, number)| {
            let heading = read
                .heading
                .as_ref()
                .map(|heading| format!(" {}", line(heading, longest)))
                .unwrap_or_default();
            format!(
                "{number}. {}{heading} ({})",
                self.path(&read.path),
                line(&read.reason, longest)
            )
        });
        let more = (reads.len() > shown)
            .then(|| format!("\n…and {} more; `--json` lists them.", reads.len() - shown));
        lines.chain(more).collect::<Vec<_>>().join("\n").trim_start().to_owned()
    }
}

fn line(text: &str, longest: usize) -> String {
    text::cut(&escape::one_line(&text[..text.floor_char_boundary(8 * longest)]), longest)
}

fn bullets(indent: &str, items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("{indent}- {item}")).collect::<Vec<_>>().join("\n")
}

/// So many, and a count of the rest.
fn first_of(items: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let rest = items.len().saturating_sub(most);
    let count =
        (rest > 0).then(|| if most == 0 { rest.to_string() } else { format!("and {rest} more") });
    items.take(most).chain(count).collect()
}
