//! Every operation on a memory root. An operation asks a [`Host`] for what it needs, decides
//! without I/O, and commits one change set.

pub mod agent;
pub mod ask;
pub mod brief;
pub mod clock;
pub mod decision;
pub mod docs_review;
pub mod docs_update;
pub mod error;
pub mod git;
pub mod host;
pub mod hosted;
pub mod http;
pub mod init;
pub mod input;
pub mod inventory;
pub mod lane;
pub mod memory;
pub mod path;
pub mod project;
pub mod reconcile;
pub mod search;
pub mod slug;
pub mod status;
pub mod store;

pub use error::{Error, ErrorKind, Result};
pub use host::Host;
pub use path::FsPath;
pub use project::{Location, Project};

pub const PACKAGE_VERSION: &str = env!("CARGO_PKG_VERSION");
