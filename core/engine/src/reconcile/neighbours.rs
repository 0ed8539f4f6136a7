//! Other projects in the same repository. The numbers in their files are their own.

use vibecompass_format::project;

use super::Context;
use crate::agent::workflow;
use crate::project::DEFAULT_ROOT;
use crate::{FsPath, Result, git};

/// `paths` are from the top level.
pub async fn drop_their_files(context: &Context<'_>, paths: &mut Vec<String>) -> Result<()> {
    let project = context.project;
    let pattern = format!(":(glob)**/{}", project::PATH);
    let found = context
        .git
        .run(&["ls-files", "--cached", "--others", "--exclude-standard", "-z", &pattern])
        .await?;
    let folders = git::fields(&found).map(|path| context.location(path).folder());
    // `project.yaml` alone is a common name in other tools.
    let sign = |root: &FsPath| {
        root.join(if root.name() == DEFAULT_ROOT { project::PATH } else { workflow::CONTEXT })
    };
    let roots =
        context.host.existing(folders.filter(|root| *root != project.real_root), sign).await?;
    if roots.is_empty() {
        return Ok(());
    }
    let own = project.real_root.folder();
    let repos =
        project.config()?.facts.repos.iter().map(|repo| {
            project.real_root.resolve(&project.checkout(repo).relative_to(&project.root))
        });
    let ours: Vec<FsPath> = repos.chain([own.clone()]).collect();
    let reach = |root: FsPath| {
        if root.name() == DEFAULT_ROOT && !own.is_within(&root.folder()) {
            root.folder()
        } else {
            root
        }
    };
    let theirs: Vec<FsPath> = roots.into_iter().map(reach).collect();
    paths.retain(|path| {
        let is_in = |folders: &[FsPath]| {
            folders.iter().any(|folder| context.location(path).is_within(folder))
        };
        is_in(&ours) && !is_in(&theirs)
    });
    Ok(())
}
