//! The root lock: the folder `state/memory-root.lock`, shared with every other version of the tool.

use serde_json::{Value, json};

use super::ChangeSet;
use super::commit::commit;
use crate::host::{EntryKind, Identity};
use crate::{Error, ErrorKind, FsPath, Host, Project, Result, clock};

const FOLDER: &str = "memory-root.lock";
/// How long to wait for one live holder. A queue that keeps moving is waited out.
const PATIENCE_MS: i64 = 10_000;
/// The age at which a lock whose holder cannot be checked is abandoned.
const UNKNOWN_HOLDER_MS: f64 = 30_000.0;
/// Slack for coarse clocks, and the time to allow for a step that takes microseconds.
const GRACE_MS: f64 = 2_000.0;

/// Proof that the root is ours, and the only way to write to it.
pub struct Lock<'p> {
    project: &'p Project,
    staging: FsPath,
    seed: u64,
    /// By the file system's clock. A file that last changed before this is at rest.
    pub since_ms: f64,
}

impl Lock<'_> {
    /// Gives a warning for each derived file that could not be written.
    pub async fn commit(&self, host: &Host, changes: ChangeSet) -> Result<Vec<String>> {
        let mut boundary = self.project.boundary.clone();
        changes.reach.iter().for_each(|folder| boundary.allow(folder.clone()));
        commit(host, &boundary, self.staging.clone(), changes).await
    }

    /// A UUID for what this command creates.
    pub fn token(&self) -> String {
        new_token(&mut fastrand::Rng::with_seed(!self.seed))
    }
}

/// A scope, since `Drop` cannot await. `label` tells waiters what is running.
pub async fn with_root_lock<T>(
    host: &Host,
    project: &Project,
    label: &str,
    body: impl AsyncFnOnce(&Lock) -> Result<T>,
) -> Result<T> {
    let identity = host.identity().await?;
    // Other versions know nothing of a home, and lock the root that they run in.
    let roots = [Some(&project.home), project.is_away().then_some(&project.root)];
    let mut waiters = Vec::new();
    for root in roots.into_iter().flatten() {
        waiters.push(Waiter::new(host, project, root, label, &identity).await?);
    }
    // With a name of our own, a lock taken from us makes our renames fail, not move another's files.
    let staging = waiters[0].folder.join(&format!("staged-{:x}", identity.seed));
    let mut held = Vec::new();
    let outcome = async {
        let mut since_ms = 0.0;
        for waiter in &mut waiters {
            since_ms = Box::pin(waiter.acquire()).await?;
            held.push(waiter.folder.clone());
        }
        body(&Lock { project, staging, seed: identity.seed, since_ms }).await
    };
    let outcome = outcome.await;
    for folder in held.iter().rev() {
        host.unlock(folder).await;
    }
    for Waiter { folder, created, .. } in &waiters {
        if let Some(topmost) = created {
            host.unmake_folder(&folder.folder(), topmost).await;
        }
    }
    outcome
}

fn new_token(random: &mut fastrand::Rng) -> String {
    uuid::Builder::from_random_bytes(random.u128(..).to_le_bytes()).into_uuid().to_string()
}

struct Waiter<'a> {
    host: &'a Host,
    label: &'a str,
    folder: FsPath,
    identity: &'a Identity,
    random: fastrand::Rng,
    /// The topmost folder made to hold the lock.
    created: Option<FsPath>,
}

#[derive(PartialEq)]
enum Verdict {
    Alive,
    /// Abandoned once it is old enough.
    Unknown,
    Abandoned,
}

impl<'a> Waiter<'a> {
    async fn new(
        host: &'a Host,
        project: &Project,
        root: &FsPath,
        label: &'a str,
        identity: &'a Identity,
    ) -> Result<Self> {
        let state = project.boundary.inspect_one(host, &root.join("state")).await?.real;
        refuse_promoted_root(host, project, root).await?;
        Ok(Self {
            host,
            label,
            folder: state.join(FOLDER),
            random: fastrand::Rng::with_seed(identity.seed),
            identity,
            created: None,
        })
    }

    async fn acquire(&mut self) -> Result<f64> {
        let token = new_token(&mut self.random);
        // Who was last seen holding it, in what state, and since when.
        let mut watched = None;
        loop {
            let now = self.host.now().await?;
            let owner = json!({
                "pid": self.identity.pid,
                "token": token,
                "label": self.label,
                "acquired_at": now.utc(),
                "machine": self.identity.machine,
            });
            let owner = format!("{owner}\n");
            match self.host.lock(&self.folder, &owner).await {
                Ok(since_ms) => return Ok(since_ms),
                Err(cause) if cause.is_missing() => {
                    let state = self.folder.folder();
                    let created = self
                        .host
                        .make_folder(&state, false)
                        .await
                        .map_err(|cause| Error::io("create", &state, &cause))?;
                    self.created = self.created.take().or(created);
                    continue;
                }
                Err(cause) if cause.code == "EEXIST" => {}
                Err(cause) => return Err(Error::io("create", &self.folder, &cause)),
            }

            let (age_ms, holder) = (self.age(now.epoch_ms).await?, self.holder().await?);
            let sight = (holder.clone(), self.judge(holder.as_deref(), age_ms).await?);
            let since = watched
                .take()
                .filter(|(seen, _)| *seen == sight)
                .map_or(now.epoch_ms, |(_, since)| since);
            let waited = now.epoch_ms - since;
            match sight.1 {
                Verdict::Abandoned if self.reclaim(&holder, &owner, &token, waited).await? => {
                    continue;
                }
                Verdict::Alive if waited > PATIENCE_MS => {
                    return Err(self.timeout(holder.as_deref()));
                }
                _ if waited as f64 > UNKNOWN_HOLDER_MS + GRACE_MS => {
                    return Err(self.timeout(holder.as_deref()));
                }
                _ => {}
            }
            watched = Some((sight, since));
            self.host.sleep(self.random.u32(5..40)).await?;
        }
    }

    /// Zero if the lock is gone by now.
    async fn age(&self, now_ms: i64) -> Result<f64> {
        let entry = self.host.inspect_one(&self.folder).await?;
        match entry.kind {
            EntryKind::Folder if entry.real == self.folder => Ok(now_ms as f64 - entry.modified_ms),
            EntryKind::Missing if entry.real == self.folder => Ok(0.0),
            _ => Err(Error::bad_file(&self.folder, "a file or a link stands where the lock goes")
                .hint("Delete it and run the command again.")),
        }
    }

    /// The bytes of `owner.json`.
    async fn holder(&self) -> Result<Option<Vec<u8>>> {
        let inside = super::Boundary::new(vec![self.folder.clone()], None);
        let [owner] = inside.read(self.host, [self.folder.join("owner.json")]).await?;
        Ok(owner.bytes().ok().flatten().map(<[u8]>::to_vec))
    }

    async fn judge(&self, holder: Option<&[u8]>, age_ms: f64) -> Result<Verdict> {
        let owner = parse_owner(holder);
        // In another container the same pid is another process.
        let is_local =
            owner["machine"].as_str().is_none_or(|machine| machine == self.identity.machine);
        let pid = owner["pid"]
            .as_u64()
            .and_then(|pid| u32::try_from(pid).ok())
            .filter(|pid| *pid > 0 && is_local);
        if let Some(pid) = pid {
            let Some(process) = self.host.process(pid).await? else {
                return Ok(Verdict::Abandoned);
            };
            let acquired_ms = owner["acquired_at"].as_str().and_then(clock::epoch_ms);
            let is_newer_process = process
                .started_ms
                .zip(acquired_ms)
                .is_some_and(|(started, acquired)| started > acquired as f64 + GRACE_MS);
            return Ok(if is_newer_process { Verdict::Abandoned } else { Verdict::Alive });
        }
        // An empty owner file is what a full disk leaves.
        let limit = if holder.is_some_and(<[u8]>::is_empty) { GRACE_MS } else { UNKNOWN_HOLDER_MS };
        Ok(if age_ms > limit { Verdict::Abandoned } else { Verdict::Unknown })
    }

    /// Removes an abandoned lock. A claim inside it lets only one waiter do so, and that one checks
    /// the holder again, so a slow waiter never removes a fresh lock. If a claimant dies, time moves
    /// the others on to the next claim.
    async fn reclaim(
        &self,
        holder: &Option<Vec<u8>>,
        owner: &str,
        token: &str,
        waited_ms: i64,
    ) -> Result<bool> {
        let claim = self.folder.join(&format!("reclaim-{}", waited_ms / GRACE_MS as i64));
        match self.host.lock(&claim, owner).await {
            Err(cause) if cause.is_missing() || cause.code == "EEXIST" => return Ok(false),
            claimed => claimed.map_err(|cause| Error::io("take over", &self.folder, &cause))?,
        };
        let aside =
            self.folder.folder().join(&format!("{FOLDER}.reclaim-{}-{token}", self.identity.pid));
        let is_removed =
            self.holder().await? == *holder && self.host.rename(&self.folder, &aside).await.is_ok();
        if is_removed {
            let _ = self.host.remove(&aside).await;
        }
        self.host.unlock(&claim).await;
        Ok(is_removed)
    }

    fn timeout(&self, holder: Option<&[u8]>) -> Error {
        let owner = parse_owner(holder);
        let [label, since] =
            ["label", "acquired_at"].map(|key| owner[key].as_str().unwrap_or("unknown"));
        Error::new(
            ErrorKind::Locked,
            format!(
                "the memory root is locked by process {} ({label}, since {since})",
                owner["pid"]
            ),
        )
        .hint(format!(
            "Run the command again when that ends. If it is not VibeCompass, delete {}.",
            self.folder
        ))
    }
}

fn parse_owner(holder: Option<&[u8]>) -> Value {
    holder.and_then(|bytes| serde_json::from_slice(bytes).ok()).unwrap_or_default()
}

async fn refuse_promoted_root(host: &Host, project: &Project, root: &FsPath) -> Result<()> {
    const OVERRIDE: &str = "VIBECOMPASS_ALLOW_PROMOTED_ROOT_WRITES";
    let [marker] = project.boundary.read(host, [root.join("state/promoted-root.json")]).await?;
    if matches!(marker.json::<Value>(), Ok(Some(_)))
        && host.variable(OVERRIDE).await?.as_deref() != Some("1")
    {
        let message = format!(
            "{root} was promoted to hosted-only, so local changes would not reach the project"
        );
        return Err(Error::refused(message)
            .hint(format!("Make the change in the hosted app, or set {OVERRIDE}=1.")));
    }
    Ok(())
}
