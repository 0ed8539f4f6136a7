//! The core asks; the shim does. These are the typed forms of each request.

mod protocol;
mod task;

use std::ops::Range;

use serde::de::DeserializeOwned;
use vibecompass_format::text::harmless;

pub use protocol::*;
pub use task::{Host, Step, Task};

use crate::FsPath;
use crate::clock::Moment;

pub type Answer<T> = Result<T, HostError>;

/// The contents of several files, in one buffer.
pub struct Contents {
    bytes: Vec<u8>,
    spans: Vec<Answer<Range<usize>>>,
}

impl Contents {
    pub fn iter(&self) -> impl Iterator<Item = Result<&[u8], &HostError>> {
        self.spans.iter().map(|span| span.as_ref().map(|span| &self.bytes[span.clone()]))
    }
}

/// What tells one state of a file from another without reading it.
#[derive(Clone, Copy, PartialEq, borsh::BorshSerialize, borsh::BorshDeserialize)]
pub struct Stamp {
    pub size: f64,
    pub modified_ms: f64,
    pub changed_ms: f64,
    pub inode: f64,
}

impl Host {
    async fn ask_with<T: DeserializeOwned>(
        &self,
        request: Request,
        bytes: Vec<u8>,
    ) -> Answer<(T, Vec<u8>)> {
        let (json, bytes) = self.exchange(request, bytes).await;
        let malformed = |error: serde_json::Error| HostError {
            code: "EPROTO".into(),
            message: error.to_string(),
        };
        Ok((serde_json::from_str::<Answer<T>>(&json).map_err(malformed)??, bytes))
    }

    async fn ask<T: DeserializeOwned>(&self, request: Request) -> Answer<T> {
        Ok(self.ask_with(request, Vec::new()).await?.0)
    }

    pub async fn exist(&self, paths: Vec<FsPath>) -> Answer<Vec<bool>> {
        if paths.is_empty() { Ok(Vec::new()) } else { self.ask(Request::Exist { paths }).await }
    }

    pub async fn exists(&self, path: FsPath) -> Answer<bool> {
        Ok(self.exist(vec![path]).await?[0])
    }

    /// The items whose path exists, in their order.
    pub async fn existing<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        path_of: impl Fn(&T) -> FsPath,
    ) -> Answer<Vec<T>> {
        let mut items = Vec::from_iter(items);
        let mut is_there = self.exist(items.iter().map(path_of).collect()).await?.into_iter();
        items.retain(|_| is_there.next() == Some(true));
        Ok(items)
    }

    pub async fn inspect(&self, paths: Vec<FsPath>) -> Answer<Vec<Answer<Entry>>> {
        if paths.is_empty() { Ok(Vec::new()) } else { self.ask(Request::Inspect { paths }).await }
    }

    pub async fn inspect_one(&self, path: &FsPath) -> crate::Result<Entry> {
        let entry =
            self.inspect(vec![path.clone()]).await.and_then(|mut entries| entries.remove(0));
        entry.map_err(|cause| crate::Error::io("read", path, &cause))
    }

    /// Checks nothing: project files are read through [`crate::store::Boundary`].
    pub async fn read(&self, paths: Vec<FsPath>) -> Answer<Contents> {
        let (lengths, bytes): (Vec<Answer<usize>>, _) = if paths.is_empty() {
            Default::default()
        } else {
            self.ask_with(Request::Read { paths }, Vec::new()).await?
        };
        let mut end = 0;
        let spans = lengths.into_iter().map(|length| {
            let start = end;
            end += length?;
            Ok(start..end)
        });
        Ok(Contents { spans: spans.collect(), bytes })
    }

    pub async fn subfolders(&self, folder: &FsPath) -> Answer<Vec<String>> {
        Ok(self.list(vec![folder.clone()]).await?.remove(0)?.folders)
    }

    pub async fn list(&self, folders: Vec<FsPath>) -> Answer<Vec<Answer<Listing>>> {
        self.ask(Request::List { folders }).await
    }

    pub async fn walk(
        &self,
        folder: &FsPath,
        skip: Option<&str>,
        limit: u32,
    ) -> Answer<(Tree, Vec<Stamp>)> {
        let request =
            Request::Walk { folder: folder.clone(), skip: skip.map(str::to_owned), limit };
        let (tree, bytes) = self.ask_with(request, Vec::new()).await?;
        let stamps = bytes.as_chunks::<8>().0.as_chunks::<4>().0.iter().map(|fields| {
            let [size, modified_ms, changed_ms, inode] = fields.map(f64::from_ne_bytes);
            Stamp { size, modified_ms, changed_ms, inode }
        });
        Ok((tree, stamps.collect()))
    }

    pub(crate) async fn make_folder(
        &self,
        folder: &FsPath,
        private: bool,
    ) -> Answer<Option<FsPath>> {
        self.ask(Request::MakeFolder { folder: folder.clone(), private }).await
    }

    pub(crate) async fn write(
        &self,
        path: &FsPath,
        like: Option<&FsPath>,
        bytes: Vec<u8>,
    ) -> Answer<()> {
        let request = Request::Write { path: path.clone(), like: like.cloned() };
        self.ask_with(request, bytes).await.map(|((), _)| ())
    }

    pub(crate) async fn rename(&self, from: &FsPath, to: &FsPath) -> Answer<()> {
        self.ask(Request::Rename { from: from.clone(), to: to.clone() }).await
    }

    pub(crate) async fn remove(&self, path: &FsPath) -> Answer<()> {
        self.ask(Request::Remove { path: path.clone() }).await
    }

    /// Undoes [`Self::make_folder`], as far up as the folders are still empty.
    pub(crate) async fn unmake_folder(&self, folder: &FsPath, topmost: &FsPath) {
        for folder in folder.ancestors().take_while(|folder| folder.is_within(topmost)) {
            if self.ask::<()>(Request::RemoveEmptyFolder { folder }).await.is_err() {
                break;
            }
        }
    }

    pub(crate) async fn lock(&self, folder: &FsPath, owner: &str) -> Answer<f64> {
        self.ask(Request::Lock { folder: folder.clone(), owner: owner.to_owned() }).await
    }

    /// A failure is left to the driver, which tries again when the operation ends.
    pub(crate) async fn unlock(&self, folder: &FsPath) {
        let _: Answer<()> = self.ask(Request::Unlock { folder: folder.clone() }).await;
    }

    pub async fn process(&self, pid: u32) -> Answer<Option<Process>> {
        self.ask(Request::Process { pid }).await
    }

    pub async fn identity(&self) -> Answer<Identity> {
        self.ask(Request::Identity).await
    }

    pub async fn working_folder(&self) -> Answer<FsPath> {
        self.ask(Request::WorkingFolder).await
    }

    pub async fn folders(&self) -> Answer<Folders> {
        self.ask(Request::Folders).await
    }

    /// `None` if it is unset or blank.
    pub async fn variable(&self, name: &str) -> Answer<Option<String>> {
        let value: Option<String> = self.ask(Request::Variable { name: name.to_owned() }).await?;
        Ok(value.filter(|value| !value.trim().is_empty()))
    }

    pub async fn now(&self) -> Answer<Moment> {
        self.ask(Request::Now).await
    }

    pub async fn sleep(&self, ms: u32) -> Answer<()> {
        self.ask(Request::Sleep { ms }).await
    }

    pub(crate) async fn git(
        &self,
        folder: &FsPath,
        args: Vec<String>,
        time_limit_ms: Option<u32>,
        input: Vec<u8>,
    ) -> Answer<(GitExit, Vec<u8>)> {
        self.ask_with(Request::Git { folder: folder.clone(), args, time_limit_ms }, input).await
    }

    pub async fn prompt(
        &self,
        text: String,
        message: &str,
        default: &str,
    ) -> Answer<Option<String>> {
        let (message, default_value) = (message.to_owned(), default.to_owned());
        self.ask(Request::Prompt { text: harmless(text), message, default_value }).await
    }

    /// Replaces the terminal's last line. An empty text clears it.
    pub async fn show_progress(&self, text: &str) {
        let text = format!("\r\x1b[K{}", harmless(text.to_owned()));
        let _: Answer<()> = self.ask(Request::Show { text }).await;
    }

    pub(crate) async fn fetch(
        &self,
        request: Fetch,
        body: Vec<u8>,
    ) -> Answer<(ResponseHead, Vec<u8>)> {
        self.ask_with(Request::Fetch(request), body).await
    }

    pub async fn read_input(&self, path: Option<FsPath>, limit: u32) -> Answer<Vec<u8>> {
        Ok(self.ask_with::<()>(Request::ReadInput { path, limit }, Vec::new()).await?.1)
    }

    pub async fn excluded(&self, paths: Vec<String>) -> Answer<Vec<bool>> {
        self.ask(Request::Excluded { paths }).await
    }
}
