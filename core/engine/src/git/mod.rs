//! Running git, and reading what it answers.

mod changes;
mod checkout;
mod objects;

pub use changes::{Rename, Status, StatusEntry, Unlisted};
pub use checkout::{Checkout, Tie};
pub use objects::Blob;

use crate::project::nearest_holding;
use crate::{Error, ErrorKind, FsPath, Host, Result};

/// Git, run at a top level only: a cloned subfolder could pose as a repository and configure commands.
#[derive(Clone)]
pub struct Git<'h> {
    host: &'h Host,
    pub top: FsPath,
    /// For a worktree whose own `.git` file leads astray.
    git_dir: Option<FsPath>,
}

impl<'h> Git<'h> {
    pub fn at(host: &'h Host, top: &FsPath) -> Self {
        Self { host, top: top.clone(), git_dir: None }
    }

    /// Of the checkout that a folder is in, if it is in one.
    pub async fn holding(host: &'h Host, folder: &FsPath) -> Result<Option<Self>> {
        Ok(nearest_holding(host, folder, ".git").await?.map(|top| Self::at(host, &top)))
    }

    /// What it prints. A failure carries git's own message.
    pub async fn run(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.feed(args, String::new()).await?).into_owned())
    }

    /// As [`Self::run`], limited to these very paths.
    pub async fn run_on(&self, args: &[&str], paths: &[&str]) -> Result<String> {
        let paths: Vec<String> = paths.iter().map(|path| literal(path)).collect();
        self.run(&[args, &["--"], &Vec::from_iter(paths.iter().map(String::as_str))].concat()).await
    }

    pub async fn feed(&self, args: &[&str], input: String) -> Result<Vec<u8>> {
        self.exchange(args, input).await?.ok_or_else(|| self.failure(args, "exit status 1"))
    }

    /// The trimmed output, or `None` for git's silent "no": no such ref, key or match.
    pub async fn ask(&self, args: &[&str]) -> Result<Option<String>> {
        self.ask_with(args, String::new()).await
    }

    pub async fn ask_with(&self, args: &[&str], input: String) -> Result<Option<String>> {
        let output = self.exchange(args, input).await?.unwrap_or_default();
        Ok(Some(String::from_utf8_lossy(&output).trim().to_owned()).filter(|text| !text.is_empty()))
    }

    /// The full id of the commit that a name stands for.
    pub async fn commit(&self, name: &str) -> Result<Option<String>> {
        self.ask(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).await
    }

    /// `None` while HEAD is detached.
    pub async fn branch(&self) -> Result<Option<String>> {
        let name = self.ask(&["symbolic-ref", "--quiet", "HEAD"]).await?;
        Ok(name.and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned())))
    }

    pub async fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>> {
        self.ask(&["merge-base", one, other]).await
    }

    pub async fn is_in_head(&self, commit: &str) -> Result<bool> {
        Ok(self.merge_base(commit, "HEAD").await?.as_deref() == Some(commit))
    }

    async fn exchange(&self, args: &[&str], input: String) -> Result<Option<Vec<u8>>> {
        let place = self.git_dir.iter().flat_map(|git_dir| {
            [format!("--git-dir={git_dir}"), format!("--work-tree={}", self.top)]
        });
        let argv = place.chain(args.iter().map(|arg| (*arg).to_owned())).collect();
        match self.host.git(&self.top, argv, time_limit_ms(args), input.into()).await {
            Ok((exit, output)) if exit.status == 0 => Ok(Some(output)),
            Ok((exit, _)) => match exit.stderr.trim() {
                "" if exit.status == 1 => Ok(None),
                "" => Err(self.failure(args, format!("exit status {}", exit.status))),
                message => Err(self.failure(args, message)),
            },
            Err(cause) if cause.is_missing() => Err(self.failure(args, "git is not on the PATH")),
            Err(cause) if cause.code == "ETIMEDOUT" => Err(self.failure(args, "it took too long")),
            Err(cause) => Err(self.failure(args, cause)),
        }
    }

    fn failure(&self, args: &[&str], cause: impl std::fmt::Display) -> Error {
        let command = args[..if args[0] == "worktree" { 2 } else { 1 }].join(" ");
        Error::new(ErrorKind::Git, format!("`git {command}` failed in {}: {cause}", self.top))
    }
}

fn time_limit_ms(args: &[&str]) -> Option<u32> {
    match args {
        // Cut short, it would leave half a worktree.
        ["worktree", "remove", ..] => None,
        ["rev-parse" | "symbolic-ref" | "config" | "check-ref-format", ..] => Some(5_000),
        _ => Some(120_000),
    }
}

/// A revision from a file reaches git only if it cannot be an option.
pub fn is_object_id(text: &str) -> bool {
    (7..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn short(id: &str) -> &str {
    id.get(..12).unwrap_or(id)
}

/// A pathspec for this very path, whatever it is called.
pub fn literal(path: &str) -> String {
    format!(":(literal){}", if path.is_empty() { "." } else { path })
}

/// The fields of output that was asked for with `-z`.
pub fn fields(output: &str) -> impl Iterator<Item = &str> {
    output.split_terminator('\0')
}
