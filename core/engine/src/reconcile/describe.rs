//! What the files on the desk come to: which are changed, which can be staged, and what is left.

use std::collections::HashMap;

use vibecompass_format::markdown::Markdown;
use vibecompass_format::merge::authorship::Doubt;
use vibecompass_format::merge::citation::Number;

use super::desk::Desk;
use super::sheet::{State, lines_reading};
use super::{Context, Reason, Reconciled, Unresolved};

impl Desk {
    pub fn describe(
        &self,
        context: &Context,
        causes: &HashMap<Number, &str>,
        report: &mut Reconciled,
    ) {
        for (path, sheet) in &self.sheets {
            let mut leave = |line, reason, message: String| {
                report.unresolved.push(Unresolved { path: path.clone(), line, reason, message });
            };
            let is_changed = sheet.is_changed(path);
            if let (true, Err(error)) = (is_changed, sheet.file.editable()) {
                leave(
                    None,
                    Reason::NotEditable,
                    format!("its citations must follow, but {}", error.to_warning()),
                );
                continue;
            }
            for Doubt { line, number, new_number, is_range } in &sheet.doubts {
                let message = match is_range {
                    true => format!(
                        "this range holds {number}, which is now {new_number}; list its numbers"
                    ),
                    false => format!(
                        "{number} here may mean what is now {new_number}; nothing shows which side wrote it"
                    ),
                };
                lines_reading(&sheet.text, line)
                    .for_each(|at| leave(Some(at), Reason::AmbiguousCitation, message.clone()));
            }
            let marker_line =
                Markdown::parse(&sheet.text).conflict().and_then(|problem| problem.line);
            let is_in_conflict =
                !sheet.is_resolved && (sheet.state == State::Unmerged || sheet.conflict.is_some());
            let is_ours = context.is_ours(path);
            match marker_line.map(|line| line as usize) {
                line @ Some(_) if is_ours => leave(
                    line,
                    Reason::Conflict,
                    "both sides changed this; edit it, then `git add` the file".into(),
                ),
                None if is_ours && is_in_conflict => leave(
                    None,
                    Reason::Conflict,
                    "git could not merge it; move what only it holds, or keep it, then `git rm` or `git add` it".into(),
                ),
                _ if is_in_conflict => report.other_conflicts.push(path.clone()),
                _ => {}
            }
            report.resolved.extend(sheet.is_resolved.then(|| path.clone()));
            report.changed.extend(is_changed.then(|| path.clone()));
            report.staged.extend(
                (sheet.can_stage() && (is_changed || sheet.is_resolved)).then(|| path.clone()),
            );
        }
        for sheet in self.vacated() {
            report.changed.push(sheet.origin.clone());
            report.staged.extend(sheet.can_stage().then(|| sheet.origin.clone()));
        }
        self.describe_duplicates(context, causes, report);
    }

    /// Two edits of one entry are a conflict, which is listed as such.
    fn describe_duplicates(
        &self,
        context: &Context,
        causes: &HashMap<Number, &str>,
        report: &mut Reconciled,
    ) {
        for run in self.catalog(context).duplicates() {
            let (first, path) = (&run[0], context.path_of(&run[1].path));
            if first.path == run[1].path && self.sheets[&path].conflict.is_some() {
                continue;
            }
            let cause = causes.get(&first.number).unwrap_or(&"history does not show two sides");
            let (number, other) = (&first.number, context.path_of(&first.path));
            let message = match first.reads_as(&run[1]) {
                true => {
                    format!("{number} stands in {other} too, with the same text. Keep one of them")
                }
                false => format!(
                    "{number} is also used in {other}, and {cause}. Give one of them a free number"
                ),
            };
            report.unresolved.push(Unresolved {
                message,
                line: Some(run[1].line as usize),
                path,
                reason: Reason::DuplicateNumber,
            });
        }
    }
}
