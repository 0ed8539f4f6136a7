//! Why an operation failed, and what to do about it.

use serde::Serialize;
use ts_rs::TS;

use crate::FsPath;
use crate::host::HostError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}{}", hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default())]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The next thing to do, usually a command.
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    /// A flag or option is missing or malformed.
    InvalidInput,
    /// A number or a pattern is outside what is allowed.
    OutOfRange,
    NoProject,
    /// A file does not hold what its format asks for.
    BadFile,
    /// The request is well-formed, but the root's state forbids it.
    Refused,
    /// A link or a marker leads outside the project.
    Untrusted,
    Locked,
    /// A file was edited while the command ran.
    Changed,
    Io,
    /// Git is missing, or failed.
    Git,
    /// A server did not answer, or refused.
    Network,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: None }
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn bad_file(path: &FsPath, cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::BadFile, format!("{path}: {cause}"))
    }

    pub fn io(action: &str, path: &FsPath, cause: &HostError) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action} {path}: {cause}"))
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Message and hint on one line, for a failure that only earns a warning.
    pub fn to_warning(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}. {hint}", self.message.trim_end_matches('.')),
            None => self.message.clone(),
        }
    }
}

impl From<HostError> for Error {
    fn from(cause: HostError) -> Self {
        Self::new(ErrorKind::Io, cause.to_string())
    }
}

/// One bullet a line, each on a new line.
pub fn bullets(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    items.into_iter().map(|item| format!("\n- {item}")).collect()
}
