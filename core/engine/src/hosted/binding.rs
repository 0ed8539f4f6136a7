//! Which hosted project a root belongs to, as `project.yaml` says under `sync`.

use vibecompass_format::project::ProjectFile;
use vibecompass_format::yaml::{self, Value};

use crate::{Error, Result};

#[derive(Clone)]
pub struct Binding {
    pub api_url: String,
    pub project_id: String,
    pub credential_env_var: String,
    /// `None` for the flat fields.
    pub target: Option<String>,
}

impl Binding {
    /// The named target, else a complete default one, else the flat fields.
    pub fn resolve(config: &ProjectFile, named: Option<&str>) -> Result<Option<Self>> {
        let sync = &config.settings["sync"];
        let of_target = |name: &str| Self::read(&sync["targets"][name], Some(name));
        let Some(name) = named else {
            let default = yaml::text(&sync["default_target"]).and_then(|name| of_target(&name));
            return Ok(default.or_else(|| Self::read(sync, None)));
        };
        let cause = match sync["targets"].get(name) {
            Some(_) => "needs api_url, project_id and credential_env_var in project.yaml",
            None => "is not in project.yaml",
        };
        of_target(name)
            .map(Some)
            .ok_or_else(|| Error::input(format!("sync target \"{name}\" {cause}")))
    }

    fn read(fields: &Value, target: Option<&str>) -> Option<Self> {
        let field = |key: &str| Some(yaml::filled_text(&fields[key])?.trim().to_owned());
        Some(Self {
            api_url: field("api_url")?,
            project_id: field("project_id")?,
            credential_env_var: field("credential_env_var")?,
            target: target.map(str::to_owned),
        })
    }
}
