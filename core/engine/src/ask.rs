//! Questions with defaults. With no terminal nothing waits: the default is taken, and noted.

use serde::Deserialize;
use ts_rs::TS;

use crate::{Error, Host, Result};

/// Whether somebody is there.
#[derive(Clone, Copy, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Terminal {
    pub can_ask: bool,
    pub shows_progress: bool,
}

pub struct Guide<'h> {
    pub host: &'h Host,
    pub has_terminal: bool,
    /// The defaults taken without asking.
    pub chosen: Vec<String>,
}

impl<'h> Guide<'h> {
    pub fn new(host: &'h Host, has_terminal: bool) -> Self {
        Self { host, has_terminal, chosen: Vec::new() }
    }

    /// Asks until `read` accepts the answer. A blank one means the default.
    pub async fn ask<T>(
        &mut self,
        question: &str,
        default: &str,
        read: impl AsyncFn(&str) -> Result<T>,
    ) -> Result<T> {
        if !self.has_terminal {
            self.chosen
                .push(format!("{question}: {}", if default.is_empty() { "none" } else { default }));
            return read(default).await;
        }
        let prompt = if default.is_empty() {
            format!("{question}: ")
        } else {
            format!("{question} [{default}]: ")
        };
        let mut complaint = String::new();
        loop {
            let typed = self.host.prompt(format!("{complaint}{prompt}"), question, default).await?;
            let typed = typed.ok_or_else(|| {
                Error::input("the input ended before the questions did, so nothing was written")
            })?;
            match read(Some(typed.trim()).filter(|answer| !answer.is_empty()).unwrap_or(default))
                .await
            {
                Ok(answer) => return Ok(answer),
                Err(error) => complaint = format!("{error}\n"),
            }
        }
    }

    pub async fn text(&mut self, question: &str, default: &str) -> Result<String> {
        let read = async |answer: &str| match answer {
            "" => Err(Error::input(format!("{question} needs an answer"))),
            _ => Ok(answer.to_owned()),
        };
        self.ask(question, default, read).await
    }

    pub async fn optional_text(&mut self, question: &str) -> Result<Option<String>> {
        self.ask(question, "", async |answer| Ok((!answer.is_empty()).then(|| answer.to_owned())))
            .await
    }

    pub async fn confirm(&mut self, question: &str, default: bool) -> Result<bool> {
        let read = async |answer: &str| match answer.to_lowercase().as_str() {
            "y" | "yes" | "true" => Ok(true),
            "n" | "no" | "false" => Ok(false),
            _ => Err(Error::input("Answer yes or no.")),
        };
        self.ask(question, if default { "yes" } else { "no" }, read).await
    }

    /// By number or by name.
    pub async fn choose(
        &mut self,
        question: &str,
        choices: &[&'static str],
        default: &str,
    ) -> Result<&'static str> {
        let menu: Vec<String> =
            choices.iter().zip(1..).map(|(choice, number)| format!("{number} {choice}")).collect();
        let question = if self.has_terminal {
            format!("{question} ({})", menu.join(", "))
        } else {
            question.to_owned()
        };
        let read = async |answer: &str| {
            let found = choices.iter().zip(1..).find(|(choice, number)| {
                answer.eq_ignore_ascii_case(choice) || answer == number.to_string()
            });
            found
                .map(|(choice, _)| *choice)
                .ok_or_else(|| Error::input("Answer with one of the numbers or names."))
        };
        self.ask(&question, default, read).await
    }
}
