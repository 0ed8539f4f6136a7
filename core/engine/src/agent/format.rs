//! The instruction files that we know how to write.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vibecompass_format::project::ProjectFile;

use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "AgentFormat")]
pub enum Format {
    ClaudeMd,
    AgentsMd,
    CursorRules,
    CopilotInstructions,
}

impl Format {
    pub const ALL: [Self; 4] =
        [Self::ClaudeMd, Self::AgentsMd, Self::CursorRules, Self::CopilotInstructions];

    pub fn parse(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|format| format.name() == name);
        known.ok_or_else(|| {
            Error::input(format!(
                "unknown format \"{name}\"; the formats are {}",
                Self::ALL.map(Self::name).join(", ")
            ))
        })
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn file(self) -> &'static str {
        self.facts().1
    }

    /// What follows the project's name in the block's heading. Other versions find the block by it.
    pub fn heading(self) -> &'static str {
        self.facts().2
    }

    pub fn is_enabled(self, config: &ProjectFile) -> bool {
        let setting =
            vibecompass_format::yaml::text(&config.metadata()["agent_files"][self.name()])
                .unwrap_or_default();
        !["false", "no", "off"].contains(&setting.to_ascii_lowercase().as_str())
    }

    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::ClaudeMd => ("claude_md", "CLAUDE.md", "Claude Instructions"),
            Self::AgentsMd => ("agents_md", "AGENTS.md", "Agent Instructions"),
            Self::CursorRules => ("cursor_rules", ".cursorrules", "Cursor Rules"),
            Self::CopilotInstructions => {
                ("copilot_instructions", ".github/copilot-instructions.md", "Copilot Instructions")
            }
        }
    }
}
