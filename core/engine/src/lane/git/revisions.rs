//! Where each repo stands when a lane is opened, so that later commits can be told from earlier.

use vibecompass_format::project::Repo;
use vibecompass_format::yaml::{self, Map};

use super::Binding;
use crate::{Host, Project, Result};

#[derive(Default)]
pub struct Revisions {
    /// Of the lane's repos that are top levels.
    pub base: Map,
    /// Of its other repos; of all, if it names none.
    pub other: Map,
}

impl Revisions {
    pub async fn take(
        host: &Host,
        project: &Project,
        named: &[&Repo],
        binding: Option<&Binding>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let all = Vec::from_iter(&project.config()?.facts.repos);
        let mut revisions = Self::default();
        for repo in if named.is_empty() { &all } else { named } {
            if let Some(revision) = binding.and_then(|binding| binding.base_revision(&repo.id)) {
                revisions.base.insert(repo.id.clone(), revision.into());
                continue;
            }
            let Some((git, folder)) = project.git_in(host, &project.checkout(repo)).await? else {
                continue;
            };
            let is_base = !named.is_empty() && folder == git.top;
            let reason = match git.commit("HEAD").await {
                Ok(Some(revision)) if yaml::is_simple_key(&repo.id) => {
                    let map = if is_base { &mut revisions.base } else { &mut revisions.other };
                    map.insert(repo.id.clone(), revision.into());
                    continue;
                }
                Ok(Some(_)) => "its id cannot be a key in session.yaml".to_owned(),
                Ok(None) => "it has no commit yet".to_owned(),
                Err(error) => error.message,
            };
            let warning =
                format!("the base revision of repo {} is not recorded: {reason}", repo.id);
            warnings.extend(is_base.then_some(warning));
        }
        Ok(revisions)
    }
}
