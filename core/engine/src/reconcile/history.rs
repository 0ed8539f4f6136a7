//! Finds the commit where two holders of one number came together, and the sides that met there.

use std::collections::HashSet;

use vibecompass_format::merge::numbered::Numbered;

use super::Context;
use super::desk::Desk;
use super::meeting::Meeting;
use super::sides::Sides;
use crate::Result;
use crate::git::Git;

/// The inner error says why history cannot tell.
pub async fn origin(
    context: &Context<'_>,
    desk: &Desk,
    pair: &[Numbered; 2],
) -> Result<std::result::Result<Sides, &'static str>> {
    let git = &context.git;
    let Some(head) = git.commit("HEAD").await? else { return Ok(Err("neither is committed")) };
    let [one, other] = desk.headings(context, pair);
    let (one, other) = match (author(git, one).await?, author(git, other).await?) {
        (None, None) => return Ok(Err("neither is committed")),
        (None, _) | (_, None) => return Ok(Ok(Sides::stacked(head, None))),
        (Some(one), Some(other)) if one != other => (one, other),
        _ if git.ask(&["rev-parse", "--is-shallow-repository"]).await?.as_deref()
            == Some("true") =>
        {
            return Ok(Err(
                "this clone is too shallow to show which came first; run `git fetch --unshallow`",
            ));
        }
        _ => return Ok(Err("one commit added both")),
    };
    let lines = [Descendants::of(git, &one).await?, Descendants::of(git, &other).await?];
    // With no commit after both, the second is still being merged.
    let Some(meeting) = lines[0].in_order.iter().find(|commit| lines[1].all.contains(*commit))
    else {
        return Ok(Err("they have not met in any commit"));
    };
    let parents = git.run(&["rev-parse", &format!("{meeting}^@")]).await?;
    let brings_one = |parent: &&str| lines.iter().any(|line| line.all.contains(*parent));
    let mut parents = parents.lines().filter(brings_one).map(str::to_owned);
    let Some(first) = parents.next() else {
        return Ok(Err("history does not show where they met"));
    };
    if let Some(second) = parents.next() {
        return Ok(Ok(Sides::forked(context, first, vec![second]).await?));
    }
    let [earlier, later] =
        if *meeting == other { lines.each_ref() } else { [&lines[1], &lines[0]] };
    let rebases = Meeting::past(git).await?.into_iter().filter(|(meeting, _)| meeting.is_rebase);
    let replayed = rebases.map(|(meeting, tip)| (meeting.theirs, tip)).find(|(onto, tip)| {
        earlier.all.contains(onto) && !later.all.contains(onto) && later.all.contains(tip)
    });
    let (onto, tip) = replayed.unwrap_or((first, meeting.clone()));
    Ok(Ok(Sides::stacked(onto, Some(tip))))
}

/// The commit that wrote a line of the working tree. `None` if none did.
async fn author(git: &Git<'_>, heading: Option<(String, usize)>) -> Result<Option<String>> {
    let Some((path, line)) = heading else { return Ok(None) };
    let lines = format!("-L{line},{line}");
    let blame = git
        .run(&["blame", "--porcelain", "-w", "--ignore-revs-file=", &lines, "--", &path])
        .await?;
    Ok(blame.split(' ').next().filter(|id| id.contains(|digit| digit != '0')).map(str::to_owned))
}

/// A commit and all that were built on it, up to HEAD.
struct Descendants {
    /// Parents before their children.
    in_order: Vec<String>,
    all: HashSet<String>,
}

impl Descendants {
    async fn of(git: &Git<'_>, commit: &str) -> Result<Self> {
        let range = format!("{commit}..HEAD");
        let later =
            git.run(&["rev-list", "--ancestry-path", "--topo-order", "--reverse", &range]).await?;
        let in_order: Vec<String> =
            [commit].into_iter().chain(later.lines()).map(str::to_owned).collect();
        Ok(Self { all: in_order.iter().cloned().collect(), in_order })
    }
}
