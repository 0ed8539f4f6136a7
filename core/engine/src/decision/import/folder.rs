//! Reads a folder of decision records.

use serde::Serialize;
use vibecompass_format::adr::{Name, NotARecord, Record};
use vibecompass_format::{collation, text};

use crate::host::EntryKind;
use crate::store::Boundary;
use crate::{Error, FsPath, Host, Project, Result};

const MOST_FILES: u32 = 20_000;
/// Records may be written in these too, so such a file is reported and not passed over.
const OTHER_MARKUP: [&str; 7] = [".adoc", ".asciidoc", ".rst", ".txt", ".org", ".html", ".docx"];

/// A file, or a reference in one, that was left out.
#[derive(Serialize)]
pub struct Remark {
    pub source: String,
    pub reason: String,
}

impl Remark {
    pub fn new(source: &str, reason: impl ToString) -> Self {
        Self { source: source.to_owned(), reason: reason.to_string() }
    }
}

impl std::fmt::Display for Remark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.source, self.reason)
    }
}

/// Each file's path within the folder, with its text or why it has none.
pub struct Folder(Vec<(String, std::result::Result<String, String>)>);

impl Folder {
    /// The user named it, so it may be anywhere. Its links must stay in it or in the project.
    pub async fn read(host: &Host, project: &Project, folder: &FsPath) -> Result<Self> {
        let entry = host.inspect_one(folder).await?;
        if entry.kind != EntryKind::Folder {
            return Err(Error::input(format!("{folder} is not a folder"))
                .hint("Name the folder that holds the records, such as docs/adr."));
        }
        if entry.real.is_within(&project.real_root.join("decisions")) {
            return Err(Error::input(format!("{folder} is the decision log itself"))
                .hint("Move the records out of it first."));
        }
        let (tree, _) = host.walk(&entry.real, Some("node_modules"), MOST_FILES).await?;
        if tree.files.len() + tree.links.len() > MOST_FILES as usize {
            return Err(Error::input(format!(
                "{folder} holds more than the limit of 20,000 files"
            )));
        }
        let paths = collation::sorted_set([tree.files, tree.links].concat());
        let is_outside_root = |path: &String| {
            entry.real.is_within(&project.real_root)
                || !entry.real.join(path).is_within(&project.real_root)
        };
        let (markdown, others): (Vec<String>, _) =
            paths.into_iter().filter(is_outside_root).partition(|path| Name::of(path).is_some());

        let mut boundary: Boundary = project.boundary.clone();
        boundary.allow(entry.real.clone());
        let files = boundary
            .read_all(host, markdown.iter().map(|path| entry.real.join(path)).collect())
            .await?;
        let texts = markdown.into_iter().zip(files).map(|(path, file)| {
            let decoded = file
                .bytes()
                .map_err(|error| error.to_warning())
                .map(|bytes| text::decode(bytes.unwrap_or_default()));
            let text = decoded.and_then(|decoded| match decoded.damage() {
                Some(reason) => Err(format!("it {reason}; save it as UTF-8")),
                None => Ok(decoded.text.into_owned()),
            });
            (path, text)
        });
        let unread = others.into_iter().filter(|path| {
            OTHER_MARKUP.iter().any(|end| text::strip_suffix_any_case(path, end).is_some())
        });
        let unread = unread.map(|path| (path, Err("only Markdown is read".to_owned())));
        let unlisted = tree.failures.into_iter().map(|(path, cause)| (path, Err(cause.message)));
        Ok(Self(texts.chain(unread).chain(unlisted).collect()))
    }

    /// Adds templates and indexes to `skipped`, and whatever else is no record to `unplaced`.
    pub fn records(
        &self,
        skipped: &mut Vec<Remark>,
        unplaced: &mut Vec<Remark>,
    ) -> Vec<Record<'_>> {
        let mut records = Vec::new();
        for (path, text) in &self.0 {
            match (text, Name::of(path)) {
                (Err(reason), _) => unplaced.push(Remark::new(path, reason)),
                (Ok(_), None) => {}
                (Ok(text), Some(name)) => match Record::parse(path, name, text) {
                    Ok(record) => records.push(record),
                    Err(what @ (NotARecord::Index | NotARecord::Template)) => {
                        skipped.push(Remark::new(path, what))
                    }
                    Err(reason) => unplaced.push(Remark::new(path, reason)),
                },
            }
        }
        records
    }

    /// The numbers of records that could not be read, which are kept free for them.
    pub fn unread_numbers(&self) -> impl Iterator<Item = u64> {
        self.0
            .iter()
            .filter(|(_, text)| text.is_err())
            .filter_map(|(path, _)| Name::of(path)?.number)
    }
}
