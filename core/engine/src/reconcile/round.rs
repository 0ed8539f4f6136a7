//! One meeting of two sides: which numbers give way, and rewriting the citations of each.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use vibecompass_format::document::Kind;
use vibecompass_format::merge::authorship::{self, Rewriter, Versions};
use vibecompass_format::merge::citation::Number;
use vibecompass_format::merge::numbered::{self, Numbered};
use vibecompass_format::merge::renumbering::{Catalogs, Move, Renumbering};

use super::Context;
use super::desk::{self, Desk};
use super::sheet::Sheet;
use super::sides::{Relation, Sides};
use super::{meeting, neighbours};
use crate::decision::free_id;
use crate::lane::Lanes;
use crate::{Error, Result, git};

pub async fn run(
    context: &Context<'_>,
    lanes: &Lanes,
    desk: &mut Desk,
    sides: &Sides,
) -> Result<Vec<Move>> {
    let merged = Rc::new(desk.catalog(context));
    let mut catalogs = Catalogs {
        sides: [
            context.catalog_at(&sides.first).await?,
            match sides.second.first() {
                Some(commit) => context.catalog_at(commit).await?,
                None => merged.clone(),
            },
        ],
        base: match sides.base() {
            Some(commit) => context.catalog_at(commit).await?,
            None => Rc::default(),
        },
        merged,
        published: Vec::new(),
        is_rerun: sides.meeting.as_ref().is_none_or(|meeting| context.has_reconciled(meeting)),
        is_stacked: matches!(sides.relation, Relation::Stacked),
    };
    if catalogs.contests().next().is_some() || catalogs.has_twins() {
        for commit in published(context).await? {
            catalogs.published.push(context.catalog_at(&commit).await?);
        }
    }
    // The commits that a rebase has yet to replay hold numbers too.
    let to_come = match &sides.last_to_come {
        Some(commit) => context.catalog_at(commit).await?,
        None => Rc::default(),
    };

    let mut given: HashMap<Option<String>, u64> = HashMap::new();
    let plan = Renumbering::plan(&catalogs, |item: &Numbered| {
        let like = &item.number;
        let all = catalogs.sides.iter().chain([&catalogs.merged, &to_come]);
        let is_free = |number: &u64| {
            given.get(&like.date).unwrap_or(&like.value) < number
                && all.clone().all(|catalog| {
                    catalog.at(&like.with_value(*number)).iter().all(|there| there.reads_as(item))
                })
        };
        // A later commit of a rebase may itself renumber the item, and must then find it there.
        let later = to_come.renumbered(item).map(|later| later.number.value);
        let reserved = later.chain(context.record.number_for(item)).find(is_free);
        let highest =
            all.map(|catalog| catalog.highest_like(like)).chain(given.get(&like.date).copied());
        let highest = highest.max().unwrap_or_default();
        let next = match &like.date {
            None => free_id(&context.memory, highest.max(context.ledger.highest()))?,
            Some(date) => highest.max(lanes.highest_session(date)) + 1,
        };
        let next = reserved.unwrap_or(next);
        given.insert(like.date.clone(), next);
        Ok::<_, Error>(next)
    })?;
    if !plan.moves.is_empty() {
        rewrite(context, desk, sides, &plan, &catalogs).await?;
    }
    Ok(plan.moves)
}

/// The commits of the default branch and of our branch's upstream, the most public first.
async fn published(context: &Context<'_>) -> Result<Vec<String>> {
    let (git, project) = (&context.git, context.project);
    let format = "--format=%(refname) %(objectname) %(upstream)";
    let listing = git.run(&["for-each-ref", format, "refs/heads", "refs/remotes"]).await?;
    let refs: HashMap<&str, (&str, &str)> = listing
        .lines()
        .filter_map(|line| {
            line.split_once(' ').and_then(|(name, rest)| Some((name, rest.split_once(' ')?)))
        })
        .collect();

    let own = match meeting::of_rebase(context, "head-name").await? {
        Some(name) => name,
        None => format!("refs/heads/{}", git.branch().await?.unwrap_or_default()),
    };
    let upstream = refs.get(&*own).map_or("", |(_, upstream)| upstream);

    let repos = project
        .config()?
        .facts
        .repos
        .iter()
        .filter(|repo| project.main_checkout(repo).is_within(&context.checkout.main));
    let names: Vec<&str> = repos
        .filter_map(|repo| repo.default_branch.as_deref())
        .chain(["HEAD", "main", "master", "trunk"])
        .collect();
    let default_in = |folder: &str| {
        names
            .iter()
            .map(|name| format!("refs/{folder}/{name}"))
            .find(|name| refs.contains_key(&**name))
    };
    // What our own branch has and its upstream lacks is not published, whatever the branch is called.
    let local = default_in("heads").filter(|name| *name != own || upstream.is_empty());
    let branches = [
        default_in("remotes/upstream"),
        default_in("remotes/origin"),
        local,
        Some(upstream.to_owned()),
    ];
    let commits =
        branches.into_iter().flatten().filter_map(|name| Some(refs.get(&*name)?.0.to_owned()));
    Ok(Vec::from_iter(indexmap::IndexSet::<String>::from_iter(commits)))
}

async fn rewrite(
    context: &Context<'_>,
    desk: &mut Desk,
    sides: &Sides,
    plan: &Renumbering,
    catalogs: &Catalogs,
) -> Result<()> {
    desk.fetch(context, citing_files(context, plan).await?).await?;
    let moved: HashSet<&Number> = plan.moves.iter().map(|moved| &moved.item.number).collect();
    let is_concerned = |(path, sheet): (&String, &Sheet)| {
        let is_moved_note = context
            .in_root(path)
            .and_then(numbered::note_number)
            .is_some_and(|number| moved.contains(&number));
        (is_moved_note || authorship::cites_any(&sheet.text, &moved)).then(|| path.clone())
    };
    let mut paths: Vec<String> = desk.sheets.iter().filter_map(is_concerned).collect();
    neighbours::drop_their_files(context, &mut paths).await?;
    let all_versions = versions(context, desk, sides, &paths).await?;

    for (path, versions) in paths.into_iter().zip(all_versions) {
        let Some(mut sheet) = desk.sheets.remove(&path) else { continue };
        let in_root = context.in_root(&path);
        let rewriter = Rewriter { plan, catalogs, versions: &versions, path: in_root };
        let new_path = |text: &String| {
            let note = Numbered::in_file(in_root?, text)
                .pop()
                .filter(|item| item.number.date.is_some())?;
            let to = plan.find(catalogs.owner(&note)?.0, &note.number)?.to;
            Some(context.path_of(&desk::renamed(&note, to)))
        };
        let new_paths = match &sheet.conflict {
            Some((conflict, _)) => conflict.sides.each_ref().map(new_path),
            None => [new_path(&sheet.text), None],
        };
        sheet.rewrite(&rewriter);
        match (sheet.conflict.clone(), new_paths) {
            // Two notes of one name: each half is a file of its own.
            (Some((conflict, _)), new_paths) if new_paths[0] != new_paths[1] => {
                for (text, new_path) in conflict.sides.into_iter().zip(new_paths) {
                    let mut half = sheet.clone();
                    half.settle(text);
                    desk.put(new_path.unwrap_or(path.clone()), half);
                }
            }
            (_, [new_path, _]) => {
                desk.put(new_path.filter(|_| sheet.file.editable().is_ok()).unwrap_or(path), sheet);
            }
        }
    }
    Ok(())
}

/// Every file of the checkout that may cite a moved number, source code too.
async fn citing_files(context: &Context<'_>, plan: &Renumbering) -> Result<Vec<String>> {
    let numbers: String =
        plan.moves.iter().map(|moved| format!("{}\n", moved.item.number)).collect();
    let args = ["grep", "--untracked", "--no-color", "-I", "-l", "-z", "-i", "-F", "-f", "-"];
    let found = context.git.ask_with(&args, numbers).await?.unwrap_or_default();
    // A range cites numbers that it does not spell out, and git takes UTF-16 for binary.
    let docs = context.memory.of_kind(Kind::Architecture).map(|doc| context.path_of(&doc.path));
    Ok(git::fields(&found).map(str::to_owned).chain(docs).collect())
}

/// Each file as the sides wrote it, under whatever name it had then.
async fn versions(
    context: &Context<'_>,
    desk: &Desk,
    sides: &Sides,
    paths: &[String],
) -> Result<Vec<Versions>> {
    let mut all: Vec<Versions> = paths.iter().map(|_| Versions::default()).collect();
    let commits = sides
        .commits()
        .map(|(side, commit)| (Some(side), commit))
        .chain(sides.base().map(|commit| (None, commit)));
    for (side, commit) in commits {
        let renames =
            context.git.diff(commit).await?.into_iter().filter_map(|entry| entry.rename());
        let earlier: HashMap<String, String> =
            renames.map(|rename| (rename.to, rename.from)).collect();
        let name = |path: &String| {
            let origin = &desk.sheets[path].origin;
            format!("{commit}:{}", earlier.get(origin).unwrap_or(origin))
        };
        for (versions, text) in
            all.iter_mut().zip(context.git.texts(&Vec::from_iter(paths.iter().map(name))).await?)
        {
            match side {
                Some(side) => versions.sides[side].extend(text),
                None => versions.base = text,
            }
        }
    }
    if sides.second.is_empty() {
        for (versions, path) in all.iter_mut().zip(paths) {
            let sheet = &desk.sheets[path];
            versions.sides[1].push(
                sheet
                    .conflict
                    .as_ref()
                    .map_or(&sheet.text, |(conflict, _)| &conflict.sides[1])
                    .clone(),
            );
        }
    }
    Ok(all)
}
