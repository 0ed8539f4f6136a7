//! The file that a decision goes into.

use vibecompass_format::document::Kind;
use vibecompass_format::markdown::escape;
use vibecompass_format::memory::Memory;
use vibecompass_format::{decision, js, text};

use crate::{Error, Project, Result};

/// A root-relative path directly under `decisions/`.
pub struct Target(String);

impl Target {
    pub fn parse(project: &Project, typed: &str) -> Result<Self> {
        let path = js::trim(typed).replace('\\', "/");
        let folder = project.path(Kind::Decision.location());
        let places = project.readings_of(&path);
        let name =
            places.iter().find_map(|place| place.below(&folder)).filter(|_| path.contains('/'));
        // Else it is the bare name.
        let name = name.unwrap_or(path.trim_start_matches("./"));
        let stem =
            text::strip_suffix_any_case(name, ".md").or((!name.contains('.')).then_some(name));
        let is_usable = |stem: &&str| {
            !stem.is_empty()
                && !stem.starts_with('.')
                && !stem.contains(|c: char| c == '/' || c.is_control())
                && !decision::is_reserved(stem)
        };
        stem.filter(is_usable).map(|stem| Self(format!("decisions/{stem}.md"))).ok_or_else(|| {
            Error::input(format!("--target \"{typed}\" is not a decision file")).hint(
                "Name a file directly under decisions/, such as api.md, other than INDEX.md, \
                README.md and EXAMPLE.md.",
            )
        })
    }

    pub fn path_in(&self, memory: &Memory) -> String {
        memory.spelling_of(&self.0).to_owned()
    }

    pub fn new_file(&self) -> String {
        format!(
            "# {} decisions\n",
            text::capitalized(&escape::one_line(decision::domain_of(&self.0)))
        )
    }
}
