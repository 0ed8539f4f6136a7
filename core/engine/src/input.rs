//! Options as callers give them: trimmed, with blank meaning absent.

use serde::{Deserialize, Deserializer};
use ts_rs::TS;
use vibecompass_format::{js, text};

use crate::{Error, Result};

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
