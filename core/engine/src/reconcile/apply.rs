//! Writes and stages what was reconciled. If git refuses, every file is put back.

use std::collections::HashMap;

use vibecompass_format::document::Kind;
use vibecompass_format::merge::citation;
use vibecompass_format::merge::renumbering::Move;

use super::desk::Desk;
use super::record::Record;
use super::{Context, Reconciled};
use crate::lane::{HANDOFF, Lanes, WIP};
use crate::store::{ChangeSet, File, Lock};
use crate::{Result, git};

/// What changes outside git's sight.
pub struct Extras<'a> {
    pub moves: &'a [Move],
    pub lanes: &'a mut Lanes,
    pub record: Record,
}

pub async fn write(
    context: &Context<'_>,
    lock: &Lock<'_>,
    desk: &Desk,
    extras: Extras<'_>,
    report: &mut Reconciled,
) -> Result<()> {
    let Context { host, project, git, .. } = context;
    let mut sheets: Vec<_> =
        desk.sheets.iter().filter(|(path, _)| report.changed.contains(path)).collect();
    // A rerun looks for numbers that are used twice, so their holders go last.
    sheets.sort_by_key(|(path, _)| {
        context.in_root(path).and_then(Kind::of).is_some_and(|kind| kind != Kind::Architecture)
    });

    let mut changes = ChangeSet::default();
    changes.allow(git.top.clone());
    // Each as it was read, with what it holds now.
    let mut touched: Vec<(&File, Option<String>)> = Vec::new();
    let new_files: HashMap<&String, File> = sheets
        .iter()
        .filter(|(path, sheet)| **path != sheet.origin)
        .map(|(path, _)| (*path, File::absent(context.location(path))))
        .collect();
    for (path, sheet) in &sheets {
        let file = new_files.get(path).unwrap_or(&sheet.file);
        match sheet.needs_backup {
            true => changes.write_keeping_copy(&project.root, file, sheet.text.clone())?,
            false => changes.write(file, sheet.text.clone())?,
        };
        touched.push((file, Some(sheet.text.clone())));
    }
    for sheet in desk.vacated() {
        changes.put_over(&sheet.file, None);
        touched.push((&sheet.file, None));
    }
    report.backups = changes.backups.clone();
    lock.commit(host, changes).await?;

    let paths: String = report.staged.iter().map(|path| git::literal(path) + "\0").collect();
    let add = ["add", "--all", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"];
    if !paths.is_empty()
        && let Err(error) = git.feed(&add, paths).await
    {
        let mut undo = ChangeSet::default();
        undo.allow(git.top.clone());
        for (file, written) in touched {
            undo.restore(file, written)?;
        }
        lock.commit(host, undo).await?;
        return Err(error.hint("Every file is as it was. Mend that, and run the command again."));
    }
    let followed = follow(context, lock, extras).await;
    report.warnings.extend(followed.err().map(|error| error.to_warning()));
    Ok(())
}

/// An open lane that appended a moved decision means that one wherever it cites its old number.
async fn follow(context: &Context<'_>, lock: &Lock<'_>, extras: Extras<'_>) -> Result<()> {
    let Context { host, project, .. } = context;
    let mut changes = ChangeSet::default();
    for (folder, moves) in extras.lanes.follow_renumbering(extras.moves, &mut changes)? {
        for file in
            project.boundary.read(host, [WIP, HANDOFF].map(|name| folder.join(name))).await?
        {
            let Some(source) = file.editable()? else { continue };
            let lines = source.split_inclusive('\n').map(|line| {
                let cited = citation::in_line(line);
                citation::renumbered(line, &cited, |at| {
                    Some(moves.iter().find(|moved| moved.item.number == cited[at].number)?.to)
                })
            });
            changes.write(&file, lines.collect())?;
        }
    }
    if extras.record != context.record {
        extras.record.save(project, &mut changes);
    }
    let issued =
        extras.moves.iter().filter(|moved| moved.item.number.date.is_none()).map(|moved| moved.to);
    if let Some(highest) = issued.max() {
        context.ledger.clone().save(host, project, highest, &mut changes).await?;
    }
    lock.commit(host, changes).await.map(drop)
}
