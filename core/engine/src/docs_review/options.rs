//! The options of `docs-review`, and the one mode that they choose.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::inventory::SourceRootOverrides;
use crate::{Error, Location, Result};

#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "DocsReviewOptions", optional_fields)]
pub struct ReviewOptions {
    #[serde(flatten)]
    pub location: Location,
    pub guided: bool,
    pub llm: Option<String>,
    pub model: Option<String>,
    pub provider: Option<Provider>,
    pub anthropic_env_var: Option<String>,
    pub sync_target: Option<String>,
    pub source_root_overrides: SourceRootOverrides,

    pub run_local: bool,
    pub run_local_anthropic: bool,
    pub max_tokens: Option<u32>,
    /// For each try of `runLocal`.
    pub timeout_seconds: Option<u32>,

    pub apply_output: bool,
    /// From the root.
    pub output_path: Option<String>,
    pub refresh_index: bool,
    /// The lane whose note lists the decisions.
    pub session_id: Option<String>,

    pub rebuild: bool,
    pub apply: bool,
    pub dry_run: bool,
    pub scope_path: Option<String>,
    pub stale_policy: Option<StalePolicy>,

    pub complete: bool,

    #[ts(skip)]
    pub submit_hosted: bool,
    #[ts(skip)]
    pub poll_hosted: bool,
    #[ts(skip)]
    pub apply_decision_artifact: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ReviewProvider")]
pub enum Provider {
    Anthropic,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StalePolicy {
    #[default]
    Keep,
    Archive,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Request,
    RunLocal,
    ApplyOutput,
    Rebuild,
    Complete,
}

impl ReviewOptions {
    pub(super) fn mode(&self) -> Result<Mode> {
        if self.submit_hosted || self.poll_hosted || self.apply_decision_artifact {
            return Err(Error::refused("this version has no hosted docs-review"));
        }
        let modes = [
            (self.run_local || self.run_local_anthropic, "--run-local", Mode::RunLocal),
            (self.apply_output, "--apply-output", Mode::ApplyOutput),
            (self.rebuild, "--rebuild", Mode::Rebuild),
            (self.complete, "--complete", Mode::Complete),
        ];
        let mut chosen = modes.into_iter().filter(|(is_chosen, ..)| *is_chosen);
        let mode = match (chosen.next(), chosen.next()) {
            (Some((_, one, _)), Some((_, other, _))) => {
                return Err(Error::input(format!("{one} and {other} cannot be used together")));
            }
            (first, _) => first.map_or(Mode::Request, |(.., mode)| mode),
        };
        let is_for_rebuild = self.apply || self.scope_path.is_some() || self.stale_policy.is_some();
        let misuse = match mode {
            Mode::Rebuild if self.apply && self.dry_run => {
                "--apply and --dry-run cannot be used together"
            }
            Mode::Rebuild => return Ok(mode),
            _ if is_for_rebuild => "--apply, --path and --stale-policy need --rebuild",
            Mode::ApplyOutput => return Ok(mode),
            _ if self.dry_run => "--dry-run needs --apply-output or --rebuild",
            _ => return Ok(mode),
        };
        Err(Error::input(misuse))
    }

    pub(super) fn has_provider(&self) -> bool {
        self.provider.is_some() || self.run_local_anthropic
    }
}
