//! Questions for git.

use crate::{FsPath, Host};

/// The trimmed output, or `None` where git has no answer: no repository, no such key, or no git.
pub async fn ask(host: &Host, folder: &FsPath, args: &[&str]) -> Option<String> {
    let output = host.git(folder, args).await.ok().filter(|output| output.status == 0)?;
    Some(output.stdout.trim().to_owned()).filter(|answer| !answer.is_empty())
}
