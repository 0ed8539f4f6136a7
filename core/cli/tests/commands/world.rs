//! An in-memory host that can fail, or die at, its Nth request.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde_json::{Value, json};
use vibecompass_cli::{Invocation, Output};
use vibecompass_engine::FsPath;
use vibecompass_engine::host::{Request, Step, Task};

pub const CWD: &str = "/work";
pub const OUR_PID: u32 = 100;
/// 2027-01-04T10:00:00Z.
pub const EPOCH_MS: i64 = 1_799_056_800_000;

#[derive(Clone, Default)]
pub struct World {
    nodes: BTreeMap<String, Node>,
    pub elapsed_ms: i64,
    /// When other processes started, by pid.
    pub processes: HashMap<u32, i64>,
    /// What is typed at the terminal, if there is one.
    pub answers: Option<VecDeque<&'static str>>,
    pub prompts: Vec<String>,
    pub files_read: Vec<String>,
    pub requests: usize,
    pub fault: Option<(usize, Fault)>,
    /// Runs before each request, as another process might.
    pub meddler: Option<fn(&mut World, &Request)>,
    held_locks: HashMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    FailOnce,
    /// This and every later request that needs disk space fails.
    DiskFull,
    Crash,
}

#[derive(Clone)]
struct Node {
    /// `None` for a folder.
    bytes: Option<Vec<u8>>,
    changed_ms: i64,
}

type Answer = Result<Value, &'static str>;

/// Derived files too long to show in a snapshot.
pub fn is_bulky(path: &str) -> bool {
    path.contains("state/cache/") || path.ends_with("manifest.json") || path.starts_with("/tmp/")
}

impl World {
    /// Writes files, each introduced by a line `//- path`.
    pub fn lay(&mut self, fixture: &str) {
        for (path, text) in fixture.split("//- ").skip(1).filter_map(|file| file.split_once('\n')) {
            self.put(path, text);
        }
    }

    pub fn put(&mut self, path: &str, content: impl AsRef<[u8]>) {
        let path = absolute(path);
        self.make_folder(&path.folder());
        self.insert(path.to_string(), Some(content.as_ref().to_vec()));
    }

    pub fn remove(&mut self, path: &str) {
        let path = absolute(path);
        self.nodes.retain(|other, _| !absolute(other).is_within(&path));
    }

    /// Every file's text, by its path from the working folder.
    pub fn files(&self) -> BTreeMap<String, String> {
        let name = |path: &String| path.strip_prefix("/work/").unwrap_or(path).to_owned();
        let files =
            self.nodes.iter().filter_map(|(path, node)| Some((name(path), node.bytes.as_ref()?)));
        files.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes).into_owned())).collect()
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        self.node(&absolute(path)).and_then(|node| node.bytes.clone()).expect("a file")
    }

    pub fn has(&self, path: &str) -> bool {
        self.nodes.contains_key(&absolute(path).to_string())
    }

    /// Words are split at spaces; `_` stands for a space within one.
    pub fn run(&mut self, command: &str) -> Output {
        let args = command
            .split(' ')
            .filter(|word| !word.is_empty())
            .map(|word| word.replace('_', " "))
            .collect();
        let invocation =
            Invocation { args, stdin_is_terminal: self.answers.is_some(), ..Invocation::default() };
        let mut task = Task::new(|host| {
            Box::pin(async move { vibecompass_cli::run(&host, invocation).await })
        });
        self.make_folder(&absolute(CWD));
        self.requests = 0;
        let (mut answer, mut bytes) = (Value::Null, Vec::new());
        let output = loop {
            let (request, payload) =
                match task.resume(answer.to_string(), std::mem::take(&mut bytes)) {
                    Step::Done(output) => break output,
                    Step::Ask(request, payload) => (request, payload),
                };
            self.requests += 1;
            if self.fault == Some((self.requests, Fault::Crash)) {
                self.held_locks.clear();
                break Output { stdout: String::new(), stderr: "killed".into(), code: 137 };
            }
            self.meddler.into_iter().for_each(|meddle| meddle(self, &request));
            answer = match self
                .injected_fault(&request)
                .map_or_else(|| self.answer(request, payload, &mut bytes), Err)
            {
                Ok(value) => json!({ "Ok": value }),
                Err(code) => failure(code),
            };
        };
        for folder in self.held_locks.keys().cloned().collect::<Vec<_>>() {
            self.unlock(&folder);
        }
        self.fault = None;
        output
    }

    fn injected_fault(&mut self, request: &Request) -> Option<&'static str> {
        match (self.fault?, request) {
            ((at, Fault::FailOnce), _) if at == self.requests => Some("EIO"),
            ((at, Fault::DiskFull), Request::Write { path, .. }) if at <= self.requests => {
                self.put(&path.to_string(), "half");
                Some("ENOSPC")
            }
            ((at, Fault::DiskFull), Request::Lock { .. }) if at <= self.requests => Some("ENOSPC"),
            ((at, Fault::DiskFull), Request::MakeFolder { folder, .. })
                if at <= self.requests && !self.has(&folder.to_string()) =>
            {
                Some("ENOSPC")
            }
            _ => None,
        }
    }

    fn answer(&mut self, request: Request, payload: Vec<u8>, out: &mut Vec<u8>) -> Answer {
        Ok(match request {
            Request::Exist { paths } => {
                paths.iter().map(|path| self.node(path).is_some()).collect()
            }
            Request::Inspect { paths } => {
                paths.iter().map(|path| json!({ "Ok": self.inspect(path) })).collect()
            }
            Request::Read { paths } => paths
                .iter()
                .map(|path| {
                    self.read(path, out).map_or_else(failure, |length| json!({ "Ok": length }))
                })
                .collect(),
            Request::ReadInput { path, .. } => {
                self.read(&path.ok_or("EBADF")?, out).map(|_| Value::Null)?
            }
            Request::Walk { folder, skip, limit } => self.walk(&folder, skip, limit, out),
            Request::MakeFolder { folder, .. } => json!(self.make_folder(&folder)),
            Request::Write { path, .. } => {
                self.node(&path.folder()).ok_or("ENOENT")?;
                json!(self.insert(path.to_string(), Some(payload)))
            }
            Request::Rename { from, to } => self.rename(&from, &to)?,
            Request::Remove { path } => json!(self.remove(&path.to_string())),
            Request::RemoveEmptyFolder { folder } if self.below(&folder).next().is_some() => {
                return Err("ENOTEMPTY");
            }
            Request::RemoveEmptyFolder { folder } => json!(self.remove(&folder.to_string())),
            Request::Lock { folder, .. } if self.node(&folder).is_some() => return Err("EEXIST"),
            Request::Lock { folder, owner } => {
                self.node(&folder.folder()).ok_or("ENOENT")?;
                self.put(&format!("{folder}/owner.json"), &owner);
                self.held_locks.insert(folder.to_string(), owner);
                json!(self.now())
            }
            Request::Unlock { folder } => json!(self.unlock(&folder.to_string())),
            Request::Process { pid } => {
                json!(self.processes.get(&pid).map(|started| json!({ "startedMs": started })))
            }
            Request::Identity => json!({ "pid": OUR_PID, "machine": "here", "seed": 7 }),
            Request::WorkingFolder => CWD.into(),
            Request::Folders => json!({ "home": "/home/user", "temp": "/tmp" }),
            Request::Variable { .. } => Value::Null,
            Request::Now => json!({ "epochMs": self.now(), "offsetMinutes": 60 }),
            Request::Sleep { ms } => {
                self.elapsed_ms += i64::from(ms);
                Value::Null
            }
            Request::Git { .. } => return Err("ENOENT"),
            Request::Prompt { text, .. } => {
                self.prompts.push(text);
                json!(self.answers.as_mut().and_then(VecDeque::pop_front))
            }
            Request::List { folders } => {
                folders.iter().map(|folder| json!({ "Ok": self.list(folder) })).collect()
            }
            Request::Show { .. } => Value::Null,
            Request::Excluded { .. } | Request::Fetch(_) => return Err("ENOSYS"),
        })
    }

    fn now(&self) -> i64 {
        EPOCH_MS + self.elapsed_ms
    }

    fn node(&self, path: &FsPath) -> Option<&Node> {
        self.nodes.get(&path.to_string())
    }

    fn insert(&mut self, path: String, bytes: Option<Vec<u8>>) {
        self.nodes.insert(path, Node { bytes, changed_ms: self.now() });
    }

    fn below(&self, folder: &FsPath) -> impl Iterator<Item = (&str, &Node)> {
        let prefix = format!("{folder}/");
        self.nodes.iter().filter_map(move |(path, node)| Some((path.strip_prefix(&prefix)?, node)))
    }

    fn list(&self, folder: &FsPath) -> Value {
        let entries = || self.below(folder).filter(|(name, _)| !name.contains('/'));
        let files = entries().filter_map(|(name, node)| Some((name, node.bytes.as_ref()?.len())));
        let folders = entries().filter(|(_, node)| node.bytes.is_none()).map(|(name, _)| name);
        json!({ "files": Vec::from_iter(files), "folders": Vec::from_iter(folders), "links": [] })
    }

    fn inspect(&self, path: &FsPath) -> Value {
        let node = self.node(path);
        let kind =
            node.map_or("missing", |node| if node.bytes.is_some() { "file" } else { "folder" });
        let size = node.and_then(|node| node.bytes.as_ref()).map_or(0, Vec::len);
        json!({ "kind": kind, "real": path, "size": size, "modifiedMs": node.map_or(0, |node| node.changed_ms) })
    }

    fn read(&mut self, path: &FsPath, out: &mut Vec<u8>) -> Result<usize, &'static str> {
        self.files_read.push(path.to_string());
        let bytes = self.node(path).ok_or("ENOENT")?.bytes.as_ref().ok_or("EISDIR")?;
        out.extend(bytes);
        Ok(bytes.len())
    }

    fn walk(
        &self,
        folder: &FsPath,
        skip: Option<String>,
        limit: u32,
        stamps: &mut Vec<u8>,
    ) -> Value {
        let is_left_out = |name: &str| {
            name.split('/').any(|part| part.starts_with('.'))
                || name.split('/').next() == skip.as_deref()
        };
        let mut files = Vec::new();
        for (name, node) in
            self.below(folder).filter(|(name, _)| !is_left_out(name)).take(limit as usize + 1)
        {
            if let Some(bytes) = &node.bytes {
                files.push(name);
                stamps.extend(
                    [bytes.len() as f64, node.changed_ms as f64, node.changed_ms as f64, 1.0]
                        .map(f64::to_ne_bytes)
                        .as_flattened(),
                );
            }
        }
        json!({ "files": files, "links": [], "failures": [] })
    }

    pub fn make_folder(&mut self, folder: &FsPath) -> Option<FsPath> {
        let missing: Vec<FsPath> =
            folder.ancestors().filter(|folder| self.node(folder).is_none()).collect();
        missing.iter().for_each(|folder| self.insert(folder.to_string(), None));
        missing.last().cloned()
    }

    fn rename(&mut self, from: &FsPath, to: &FsPath) -> Answer {
        self.node(from).and(self.node(&to.folder())).ok_or("ENOENT")?;
        if self.below(to).next().is_some() {
            return Err("ENOTEMPTY");
        }
        let moved = |path: String| {
            absolute(&path).below(from).map_or(path.clone(), |inner| to.join(inner).to_string())
        };
        self.nodes.remove(&to.to_string());
        self.nodes = std::mem::take(&mut self.nodes)
            .into_iter()
            .map(|(path, node)| (moved(path), node))
            .collect();
        Ok(Value::Null)
    }

    fn unlock(&mut self, folder: &str) {
        let owner =
            self.nodes.get(&format!("{folder}/owner.json")).and_then(|node| node.bytes.clone());
        if self.held_locks.remove(folder).map(String::into_bytes) == owner {
            self.remove(folder);
        }
    }
}

pub fn absolute(path: &str) -> FsPath {
    FsPath::parse(CWD).expect("an absolute path").resolve(path)
}

fn failure(code: &str) -> Value {
    json!({ "Err": { "code": code, "message": code } })
}
