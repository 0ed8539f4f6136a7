//! Flags that several commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args};
use serde::de::DeserializeOwned;
use vibecompass_engine::brief::Origin;
use vibecompass_engine::lane::Handover;
use vibecompass_engine::memory::compatibility::PackageStamp;
use vibecompass_engine::{Host, Location, PACKAGE_VERSION, Project, Result};

use crate::report::Report;

// Every command ends with these, so that `any_value` reaches all its flags.
#[derive(Args)]
#[command(mut_args = any_value)]
pub struct Common {
    /// The memory root [default: the nearest .compass]
    #[arg(long, value_name = "DIR")]
    pub root: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Common {
    pub fn location(&self) -> Location {
        Location { root_dir: self.root.clone(), ..Location::default() }
    }
}

// For the commands that touch agent files.
#[derive(Args)]
pub struct Place {
    /// Where agent files go [default: beside the root]
    #[arg(long, value_name = "DIR")]
    pub tooling_root: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

impl Place {
    pub fn location(&self) -> Location {
        Location { tooling_root_dir: self.tooling_root.clone(), ..self.common.location() }
    }
}

/// Opens the project, and says so if another version set it up.
pub async fn open(host: &Host, location: &Location, report: &mut Report) -> Result<Project> {
    let project = Project::open(host, location).await?;
    if let Some(warning) = PackageStamp::of(&project, PACKAGE_VERSION)
        .warning()
        .filter(|_| project.parsed_config().is_ok())
    {
        report.warn_of_compatibility(&warning.message);
    }
    Ok(project)
}

#[derive(Args)]
pub struct HandoverFlags {
    /// For the Current session text: the last thing finished
    #[arg(long, value_name = "TEXT")]
    last_thing_completed: Option<String>,
    /// For the Current session text: what is in the way
    #[arg(long, value_name = "TEXT")]
    blockers: Option<String>,
    /// For the Current session text: what to do next
    #[arg(long, value_name = "TEXT")]
    next_session_should: Option<String>,
}

impl From<HandoverFlags> for Handover {
    fn from(flags: HandoverFlags) -> Self {
        Self {
            last_thing_completed: flags.last_thing_completed,
            blockers: flags.blockers,
            next_session_should: flags.next_session_should,
        }
    }
}

/// Reads an enum by the names that it has in JSON.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

/// A value is whatever follows its flag, even if it starts with a dash. A list ends at the next flag.
fn any_value(arg: Arg) -> Arg {
    let is_list = arg.get_num_args().is_some_and(|count| count.max_values() > 1);
    let takes_text = !arg.is_positional() && arg.get_action().takes_values() && !is_list;
    arg.allow_hyphen_values(takes_text)
}

#[derive(Args)]
pub struct OriginFlags {
    /// Build the lane's brief from another root, where the same lane is open
    #[arg(long, value_name = "DIR")]
    source_root: Option<String>,
    /// That root's lane
    #[arg(long, value_name = "LANE", requires = "source_root")]
    source_session: Option<String>,
}

impl From<OriginFlags> for Origin {
    fn from(flags: OriginFlags) -> Self {
        Self { source_root_dir: flags.source_root, source_session_id: flags.source_session }
    }
}
