//! A name fit for a new lane.

use crate::{Error, Result};

const RESERVED: [&str; 16] = [
    "active", "current", "default", "false", "handoff", "index", "new", "no", "null", "off", "on",
    "sessions", "state", "true", "wip", "yes",
];

#[derive(Clone)]
pub struct LaneId(String);

impl LaneId {
    pub const MAX_LENGTH: usize = 64;

    pub fn parse(typed: &str) -> Result<Self> {
        let id = typed.trim();
        let is_well_formed = (3..=Self::MAX_LENGTH).contains(&id.len())
            && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
            && id.trim_matches('-') == id;
        if RESERVED.contains(&id) {
            Err(Error::input(format!("\"{id}\" is reserved and cannot be a lane id"))
                .hint("Name the lane after its work, such as auth-flow."))
        } else if is_well_formed {
            Ok(Self(id.to_owned()))
        } else {
            Err(Error::input(format!("\"{id}\" is not a lane id"))
                .hint("Use 3 to 64 of a-z, 0-9 and inner hyphens, such as auth-flow."))
        }
    }
}

impl std::ops::Deref for LaneId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
