//! Options as callers give them: trimmed, with blank meaning absent.

use serde::{Deserialize, Deserializer};
use ts_rs::TS;
use vibecompass_format::project::{ProjectFacts, Repo};
use vibecompass_format::{js, text};

use crate::store::{MAX_FILE_BYTES, too_large};
use crate::{Error, FsPath, Host, Result};

/// A list of non-blank, trimmed strings.
#[derive(Clone, Default, TS)]
#[ts(type = "readonly string[] | string")]
pub struct TextList(Vec<String>);

impl TextList {
    /// In order, without repeats.
    pub fn distinct(&self) -> Vec<String> {
        self.iter().cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}

impl std::ops::Deref for TextList {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl From<Vec<String>> for TextList {
    fn from(items: Vec<String>) -> Self {
        Self(items.iter().filter_map(|item| js::non_blank(item)).map(str::to_owned).collect())
    }
}

impl<'de> Deserialize<'de> for TextList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let items = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Null => Ok(Vec::new()),
            serde_json::Value::String(only) => Ok(vec![only]),
            list => serde_json::from_value(list),
        };
        items.map(Self::from).map_err(serde::de::Error::custom)
    }
}

pub fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().and_then(js::non_blank)
}

/// `name` gives the flag and, where it is spelled otherwise, the API's option.
pub fn required<'a>(value: &'a str, name: &str) -> Result<&'a str> {
    js::non_blank(value)
        .ok_or_else(|| Error::input(format!("{name} is required and cannot be blank")))
}

pub fn date(value: &Option<String>) -> Result<Option<&str>> {
    match given(value) {
        Some(date) if !text::is_calendar_date(date) => Err(Error::input(format!(
            "--date {date} is not a date in the calendar, written YYYY-MM-DD"
        ))),
        date => Ok(date),
    }
}

/// The repo whose id was given with `flag`.
pub fn declared_repo<'f>(facts: &'f ProjectFacts, id: &str, flag: &str) -> Result<&'f Repo> {
    facts.repos.iter().find(|repo| repo.id == id).ok_or_else(|| {
        let ids = facts.repo_ids.join(", ");
        Error::input(format!("{flag} {id} is not in project.yaml, which has {ids}"))
    })
}

/// A secret pasted in its place by mistake must not be stored or shown.
pub fn variable_name<'a>(value: &'a str, flag: &str) -> Result<&'a str> {
    let is_name = !value.is_empty() && value.chars().all(js::is_word);
    let refusal = || Error::input(format!("{flag} takes the name of a variable, not its value"));
    is_name.then_some(value).ok_or_else(refusal)
}

/// The text of a file that the user named, or else of standard input.
pub async fn read_named(host: &Host, path: Option<FsPath>) -> Result<String> {
    let name = input_name(path.as_ref());
    let bytes = host
        .read_input(path, MAX_FILE_BYTES)
        .await
        .map_err(|cause| Error::input(format!("cannot read {name}: {cause}")))?;
    if bytes.len() > MAX_FILE_BYTES as usize {
        return Err(too_large(name));
    }
    let decoded = text::decode(&bytes);
    match decoded.damage() {
        Some(reason) => Err(Error::input(format!("{name} {reason}"))
            .hint("Save it as UTF-8 and run the command again.")),
        None => Ok(decoded.text.into_owned()),
    }
}

pub fn input_name(path: Option<&FsPath>) -> String {
    path.map_or("standard input".to_owned(), FsPath::to_string)
}
