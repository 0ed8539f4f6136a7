//! Git's ignore rules, which hold for a folder whether or not it is in a repository.

use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use vibecompass_format::text;

use crate::git::Checkout;
use crate::store::read_inside;
use crate::{FsPath, Host, Result};

pub const FILE: &str = ".gitignore";

/// The rules of each folder on the way down, the innermost last.
#[derive(Clone, Default)]
pub struct Ignores(Vec<Rc<(FsPath, Gitignore)>>);

impl Ignores {
    /// What the repository around a folder says of its contents.
    pub async fn above(host: &Host, folder: &FsPath) -> Result<Self> {
        let Some(git) = Checkout::holding(host, folder).await? else { return Ok(Self::default()) };
        let exclude = read_inside(host, &git.common, git.common.join("info/exclude")).await;
        let exclude = exclude.as_ref().ok().and_then(|file| file.bytes().ok()?);
        let mut ignores = Self::default().with(&git.top, exclude.unwrap_or_default());
        let on_the_way = folder.ancestors().take_while(|above| *above != git.top);
        for below in Vec::from_iter(on_the_way).iter().rev() {
            let above = below.folder();
            let file = read_inside(host, &above, above.join(FILE)).await?;
            ignores = ignores.with(&above, file.bytes().ok().flatten().unwrap_or_default());
            // The folder was asked for, so a repository that wants none of it has no say.
            if ignores.has(below, true) {
                return Ok(Self::default());
            }
        }
        Ok(ignores)
    }

    pub fn with(mut self, folder: &FsPath, file: &[u8]) -> Self {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for line in text::lines(text::without_bom(&text::decode(file).text)) {
            // To git, braces are plain, and a pattern that cannot be read matches nothing.
            let _ = builder.add_line(
                None,
                &line.replace('{', r"\{").replace('}', r"\}").replace(r"\\{", r"\{"),
            );
        }
        let rules = builder.build().ok().filter(|rules| !rules.is_empty());
        self.0.extend(rules.map(|rules| Rc::new((folder.clone(), rules))));
        self
    }

    pub fn has(&self, path: &FsPath, is_folder: bool) -> bool {
        let verdict = self.0.iter().rev().find_map(|layer| {
            let found = layer.1.matched(path.below(&layer.0)?, is_folder);
            (!found.is_none()).then(|| found.is_ignore())
        });
        verdict == Some(true)
    }
}
