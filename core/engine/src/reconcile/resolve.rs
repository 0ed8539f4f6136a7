//! Ends the conflicts that need no judgement, once each number means one thing.

use std::collections::HashSet;

use vibecompass_format::decision::index::{self, Index, Indexed};
use vibecompass_format::document::Kind;
use vibecompass_format::managed_block;
use vibecompass_format::merge::authorship::cites_any;
use vibecompass_format::merge::citation::Number;
use vibecompass_format::merge::conflict::{self, Conflict, Merged};
use vibecompass_format::merge::log;
use vibecompass_format::merge::numbered::Catalog;
use vibecompass_format::merge::renumbering::Move;
use vibecompass_format::session_block::SessionBlock;

use super::Context;
use super::desk::Desk;
use super::sheet::{Sheet, State};
use crate::Result;
use crate::agent::{self, CURRENT_SESSION, Format};

pub async fn conflicts(context: &Context<'_>, desk: &mut Desk, moves: &[Move]) -> Result<()> {
    let (project, catalog) = (context.project, desk.catalog(context));
    let [session] = project.boundary.read(context.host, [project.path(CURRENT_SESSION)]).await?;
    let session = session.text().ok().flatten().unwrap_or_default();
    let contested: Vec<Number> = moves
        .iter()
        .flat_map(|Move { item, to, .. }| [item.number.clone(), item.number.with_value(*to)])
        .collect();
    let contested: HashSet<&Number> = contested.iter().collect();

    for (path, sheet) in &mut desk.sheets {
        let in_root = context.in_root(path).unwrap_or_default();
        let is_log = Kind::of(in_root) == Some(Kind::Decision);
        let Some((conflict, _)) = &sheet.conflict else {
            if is_log || in_root == index::PATH {
                sheet.is_resolved |= is_settled_by_hand(context, sheet).await?;
            }
            continue;
        };
        let merged = match context.agent_files.iter().find(|(file, _)| file == path) {
            Some((_, format)) => {
                sheet.needs_backup = true;
                with_same_blocks(context, conflict, *format, &session)?.merge(|_, _| false)
            }
            None if is_log => merge_log(conflict, &catalog, in_root),
            None if in_root == index::PATH => match index::merge(conflict) {
                Some(text) => Merged { text, is_clean: true },
                None => conflict.merge(|_, _| false),
            },
            // Two passages added at one place, each about its own side's decision, are not one prose.
            None if Kind::of(in_root) == Some(Kind::Architecture) || in_root.ends_with(".md") => {
                conflict.merge(|ours, theirs| {
                    cites_any(ours, &contested) && cites_any(theirs, &contested)
                })
            }
            // Elsewhere we undo only the conflicts that a renumbering itself brought about.
            None if sheet.is_changed(path) => conflict.merge(|_, _| false),
            None => continue,
        };
        if merged.is_clean {
            sheet.settle(merged.text);
        } else if (is_log || sheet.needs_backup) && !conflict.base.is_empty() {
            sheet.text = merged.text;
        }
    }
    if let Some(sheet) = desk.sheets.get_mut(&context.path_of(index::PATH))
        && (sheet.is_resolved || !moves.is_empty())
        && let Ok(index) = Index::parse(&sheet.text)
    {
        let decisions = catalog.iter().filter(|item| item.number.date.is_none());
        let log = decisions.map(|item| Indexed {
            id: item.number.value,
            title: &item.title,
            path: &item.path,
        });
        sheet.text = index.with_one_row_each(&Vec::from_iter(log), "Merged decisions");
    }
    Ok(())
}

fn merge_log(conflict: &Conflict, catalog: &Catalog, path: &str) -> Merged {
    log::merge(conflict, |id| {
        catalog.at(&Number::decision(id)).iter().any(|item| item.path != path)
    })
}

/// Whether the markers are gone, and the file is not just one side's, as git leaves a binary file.
async fn is_settled_by_hand(context: &Context<'_>, sheet: &Sheet) -> Result<bool> {
    if sheet.state != State::Unmerged || sheet.text.is_empty() || conflict::has_markers(&sheet.text)
    {
        return Ok(false);
    }
    let stages =
        context.git.texts(&[2, 3].map(|stage| format!(":{stage}:{}", sheet.origin))).await?;
    let before = sheet.file.text()?.unwrap_or_default();
    Ok(stages
        .iter()
        .all(|stage| stage.as_ref().is_some_and(|stage| !stage.lines().eq(before.lines()))))
}

/// Our blocks are made, not merged: every version gets today's.
fn with_same_blocks(
    context: &Context,
    conflict: &Conflict,
    format: Format,
    session: &str,
) -> Result<Conflict> {
    let body = agent::block_body(context.project, format)?;
    let shown = SessionBlock::text_in(session).map_or(&*conflict.sides[0], |_| session);
    let update = |text: &String| {
        let text = SessionBlock::copied(shown, text).unwrap_or(text.clone());
        match managed_block::find(&text) {
            Ok(Some(block)) => managed_block::replace(&text, block, &body),
            _ => text,
        }
    };
    Ok(Conflict { base: update(&conflict.base), sides: conflict.sides.each_ref().map(update) })
}
