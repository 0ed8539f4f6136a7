//! Files as commits hold them.

use vibecompass_format::text;

use super::{Git, fields};
use crate::Result;

#[derive(PartialEq)]
pub struct Blob {
    pub id: String,
    /// From the top level.
    pub path: String,
}

impl Git<'_> {
    /// The files of a commit at or below these paths.
    pub async fn files(&self, commit: &str, paths: &[&str]) -> Result<Vec<Blob>> {
        let listing = self.run_on(&["ls-tree", "-r", "-z", commit], paths).await?;
        let read = |field: &str| {
            let (facts, path) = field.split_once('\t')?;
            Some(Blob { id: facts.split_once(" blob ")?.1.to_owned(), path: path.to_owned() })
        };
        Ok(fields(&listing).filter_map(read).collect())
    }

    /// The text of each object, named by its id or as `commit:path`. `None` if there is none.
    pub async fn texts(&self, names: &[String]) -> Result<Vec<Option<String>>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        // A line is a request, so a name with a line break is asked for as one that cannot exist.
        let line = |name: &String| format!("{}\n", if name.contains('\n') { ":" } else { name });
        let args = ["cat-file", "--batch=%(objectsize)"];
        let output = self.feed(&args, names.iter().map(line).collect()).await?;
        let mut rest = &output[..];
        let mut next = || {
            let (header, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')?);
            rest = &after[1..];
            let (bytes, after) =
                rest.split_at_checked(str::from_utf8(header).ok()?.parse().ok()?)?;
            rest = after.get(1..)?;
            Some(text::decode(bytes).text.into_owned())
        };
        Ok(names.iter().map(|_| next()).collect())
    }
}
