//! The decisions and notes of each commit. One commit is often a side, a base and a published
//! branch at once, so each is read once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use vibecompass_format::document::Kind;
use vibecompass_format::merge::numbered::{self, Catalog, Numbered};

use super::Context;
use crate::Result;
use crate::git::Blob;

pub type KnownCatalogs = RefCell<HashMap<String, Rc<Catalog>>>;

impl Context<'_> {
    pub async fn catalog_at(&self, commit: &str) -> Result<Rc<Catalog>> {
        if let Some(known) = self.catalogs.borrow().get(commit) {
            return Ok(known.clone());
        }
        let catalog = Rc::new(read(self, commit).await?);
        self.catalogs.borrow_mut().insert(commit.to_owned(), catalog.clone());
        Ok(catalog)
    }
}

async fn read(context: &Context<'_>, commit: &str) -> Result<Catalog> {
    let folders = [Kind::Decision, Kind::Session].map(|kind| context.path_of(kind.location()));
    let mut files = context.git.files(commit, &folders.each_ref().map(String::as_str)).await?;
    files.retain(|Blob { path, .. }| {
        let path = context.in_root(path).unwrap_or_default();
        Kind::of(path) == Some(Kind::Decision) || numbered::note_number(path).is_some()
    });
    let texts =
        context.git.texts(&Vec::from_iter(files.iter().map(|file| file.id.clone()))).await?;
    let items = files.iter().zip(texts).flat_map(|(file, text)| {
        Numbered::in_file(
            context.in_root(&file.path).unwrap_or_default(),
            &text.unwrap_or_default(),
        )
    });
    Ok(items.collect())
}
