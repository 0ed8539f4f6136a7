//! Absolute paths. `std::path` will not do: compiled to WebAssembly it knows no Windows rules.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

/// An absolute path with no `.` or `..`. Its root says whether Windows rules apply.
#[derive(Clone, Debug, TS)]
#[ts(type = "string")]
pub struct FsPath {
    /// Written with `/`.
    text: String,
    /// The length of `/`, `C:/` or `//server/share/`.
    root_length: usize,
}

impl FsPath {
    /// `None` unless the text is absolute on POSIX or on Windows.
    pub fn parse(text: &str) -> Option<Self> {
        let (root, rest) = match text.as_bytes() {
            [b'/', ..] => ("/".to_owned(), text),
            [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
                (format!("{}/", &text[..2]), &text[3..])
            }
            [b'\\', b'\\', ..] => {
                let mut parts = text[2..].splitn(3, ['\\', '/']);
                (
                    format!("//{}/{}/", parts.next()?, parts.next()?),
                    parts.next().unwrap_or_default(),
                )
            }
            _ => return None,
        };
        Some(Self { root_length: root.len(), text: root }.join(rest))
    }

    /// What a user means by `typed` in this folder.
    pub fn resolve(&self, typed: &str) -> Self {
        match Self::parse(typed) {
            Some(absolute) if absolute.is_windows() == self.is_windows() => absolute,
            _ if typed.starts_with(self.separators()) => self.prefix(self.root_length).join(typed),
            _ => self.join(typed),
        }
    }

    pub fn join(&self, relative: &str) -> Self {
        let mut path = self.clone();
        for segment in relative.split(self.separators()) {
            match segment {
                "" | "." => {}
                ".." => path = path.parent().unwrap_or(path),
                _ if path.text.len() == path.root_length => path.text.push_str(segment),
                _ => path.text.extend(["/", segment]),
            }
        }
        path
    }

    pub fn parent(&self) -> Option<Self> {
        let slash = self.text.rfind('/').filter(|_| self.text.len() > self.root_length)?;
        Some(self.prefix(slash.max(self.root_length)))
    }

    /// The folder that holds this; a root holds itself.
    pub fn folder(&self) -> Self {
        self.join("..")
    }

    /// Itself first.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    pub fn name(&self) -> &str {
        self.text[self.root_length..].rsplit('/').next().unwrap_or_default()
    }

    /// The rest of this path below `folder`, with `/`; empty for the folder itself.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        let (head, rest) = self.text.split_at_checked(folder.text.len())?;
        let is_same = head == folder.text
            || (self.is_windows() && head.to_lowercase() == folder.text.to_lowercase());
        let at_boundary = rest.is_empty() || head.ends_with('/');
        if at_boundary { Some(rest) } else { rest.strip_prefix('/') }.filter(|_| is_same)
    }

    pub fn is_within(&self, folder: &Self) -> bool {
        self.below(folder).is_some()
    }

    /// The way here from `base`, with `/`. Absolute only when the two share no root.
    pub fn relative_to(&self, base: &Self) -> String {
        let shared = base
            .ancestors()
            .enumerate()
            .find_map(|(ups, ancestor)| Some((ups, self.below(&ancestor)?)));
        match shared {
            Some((0, "")) => ".".to_owned(),
            Some((ups, rest)) => {
                format!("{}{rest}", "../".repeat(ups)).trim_end_matches('/').to_owned()
            }
            None => self.text.clone(),
        }
    }

    /// As git writes it, on any system.
    pub fn with_slashes(&self) -> &str {
        &self.text
    }

    fn prefix(&self, length: usize) -> Self {
        Self { text: self.text[..length].to_owned(), root_length: self.root_length }
    }

    pub fn is_windows(&self) -> bool {
        self.root_length > 1
    }

    fn separators(&self) -> &'static [char] {
        if self.is_windows() { &['/', '\\'] } else { &['/'] }
    }
}

impl PartialEq for FsPath {
    fn eq(&self, other: &Self) -> bool {
        self.below(other) == Some("")
    }
}

impl fmt::Display for FsPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_windows() {
            f.write_str(&self.text.replace('/', "\\"))
        } else {
            f.write_str(&self.text)
        }
    }
}

impl Serialize for FsPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for FsPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text)
            .ok_or_else(|| serde::de::Error::custom(format!("{text} is not an absolute path")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> FsPath {
        FsPath::parse(text).unwrap()
    }

    #[test]
    fn posix_paths_keep_case_and_backslashes() {
        assert_eq!(path("/a//b/").resolve("../c\\d/./e").to_string(), "/a/c\\d/e");
        assert_eq!(path("/a").resolve("/../b").to_string(), "/b");
        assert_eq!(path("/a").resolve("C:\\b").to_string(), "/a/C:\\b");
        assert!(
            path("/a/b").is_within(&path("/"))
                && !path("/ab").is_within(&path("/a"))
                && path("/A") != path("/a")
        );
        assert_eq!(path("/a/x").relative_to(&path("/a/b/c")), "../../x");
        assert_eq!(path("/a").relative_to(&path("/a/b")), "..");
    }

    #[test]
    fn windows_paths_have_drives_shares_and_no_case() {
        assert_eq!(path("C:\\a").resolve("..\\..\\b/c").to_string(), "C:\\b\\c");
        assert_eq!(path("C:\\a").resolve("/b").to_string(), "C:\\b");
        assert_eq!(path("\\\\host\\share\\a").resolve("../../b").to_string(), "\\\\host\\share\\b");
        assert_eq!(path("c:\\A\\b").below(&path("C:/a")), Some("b"));
        assert_eq!(path("D:\\x").relative_to(&path("C:\\a")), "D:/x");
    }
}
