//! A file as it was read.

use std::borrow::Cow;

use vibecompass_format::text;

use crate::{Error, ErrorKind, FsPath, Result};

pub const MAX_FILE_BYTES: u32 = 16 << 20;

pub fn too_large(name: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::BadFile, format!("{name} is over the limit of 16 MB a file"))
}

#[derive(Clone)]
pub struct File {
    pub path: FsPath,
    /// Where its links lead.
    pub real: FsPath,
    /// Absent and unreadable are different cases.
    pub(super) content: Result<Option<Vec<u8>>>,
}

impl File {
    pub fn absent(path: FsPath) -> Self {
        Self { real: path.clone(), path, content: Ok(None) }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self.content, Ok(None))
    }

    pub fn bytes(&self) -> Result<Option<&[u8]>> {
        self.content.as_ref().map(Option::as_deref).map_err(Error::clone)
    }

    /// For reading only: bytes that are not text are replaced.
    pub fn text(&self) -> Result<Option<Cow<'_, str>>> {
        Ok(self.bytes()?.map(|bytes| text::decode(bytes).text))
    }

    /// For editing: fails unless writing the text back would give the same bytes.
    pub fn editable(&self) -> Result<Option<Cow<'_, str>>> {
        let Some(decoded) = self.bytes()?.map(text::decode) else { return Ok(None) };
        match decoded.not_utf8() {
            Some(reason) => Err(Error::new(
                ErrorKind::BadFile,
                format!("{} {reason}, so it is left as it is", self.path),
            )
            .hint("Save it as UTF-8 and run the command again.")),
            None => Ok(Some(decoded.text)),
        }
    }

    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Result<Option<T>> {
        let parse = |text: Cow<str>| serde_json::from_str(text::without_bom(&text));
        self.text()?
            .map(parse)
            .transpose()
            .map_err(|error| Error::bad_file(&self.path, format!("invalid JSON: {error}")))
    }
}
