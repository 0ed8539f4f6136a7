//! The one table of operations. It yields both the dispatch and the TypeScript types.

use serde::Serialize;
use serde::de::DeserializeOwned;
use vibecompass_cli::{Invocation, Output};
use vibecompass_engine::agent::refresh::{self, RefreshOptions, Refreshed};
use vibecompass_engine::agent::{self, AgentSync, SyncOptions};
use vibecompass_engine::brief::{self, Brief, BriefOptions, Request, RequestOptions};
use vibecompass_engine::docs_update::{self, Plan, PlanOptions};
use vibecompass_engine::init::{self, InitOptions, InitOutcome};
use vibecompass_engine::lane::{
    self, CloseOptions, Closed, Inventory, LaneList, Outcome, ResumeOptions, Resumed, StartOptions,
    Started, SwitchOptions, Switched,
};
use vibecompass_engine::memory::compatibility::{self, CompatibilityReport, InspectOptions};
use vibecompass_engine::memory::file_lookup::{self, FileKeys, FileQuery};
use vibecompass_engine::memory::manifest::{
    self, GivenScan, Manifest, ManifestOptions, PreparedManifest,
};
use vibecompass_engine::memory::read_model::{self, ReadModel};
use vibecompass_engine::memory::{self, ScanResult, Scope};
use vibecompass_engine::search::{self, SearchOptions, SearchResults};
use vibecompass_engine::status::{self, Status};
use vibecompass_engine::{Error, Host, Location, Project, Result};
use vibecompass_format::architecture::{self, changelog};
use vibecompass_format::lineage::given::{self, GivenFile, ParsedEntry};
use vibecompass_format::lineage::reference::{self, References};
use vibecompass_format::lineage::{
    self, DecisionLineage, Edge, Extraction, Graph, Lineage, Relation, RelationKind, Successor,
};
use vibecompass_format::project::brief::Settings;

/// Behind a pointer, so that WebAssembly compiles only the operation that runs.
type Running = std::pin::Pin<Box<dyn Future<Output = Result<String>>>>;

macro_rules! operations {
    (|$host:ident| $($name:ident($($input:ident: $in:ty),*) -> $out:ty $body:block)*) => {
        pub fn dispatch(host: Host, operation: &str, input: String) -> Running {
            match operation {
                $(stringify!($name) => Box::pin(async move {
                    #[allow(unused_variables, reason = "some operations ask nothing")]
                    let $host = &host;
                    let ($($input,)*): ($($in,)*) = parse(&input)?;
                    let output: $out = $body;
                    Ok(finish(&output))
                }),)*
                unknown => Box::pin(std::future::ready(Err(Error::input(format!("unknown operation {unknown}"))))),
            }
        }

        #[cfg(test)]
        pub fn declare(types: &mut crate::typescript::Declarations) {
            $(types.operation::<($($in,)*), $out>(stringify!($name));)*
        }
    };
}

operations! { |host|
    cli(invocation: Invocation) -> Output { vibecompass_cli::run(host, invocation).await }
    constants(_none: ()) -> Constants { CONSTANTS }

    scanProjectMemory(root: String, is_filtered: bool) -> ScanResult { memory::scan_project_memory(host, root, is_filtered).await? }
    loadProjectReadModel(root: String) -> ReadModel { read_model::load_project_read_model(host, root).await? }
    fileKeys(query: FileQuery) -> FileKeys { file_lookup::file_keys(query) }
    detectChangelogShapedLines(body: String) -> Vec<String> { changelog::detect(&body).into_iter().map(str::to_owned).collect() }

    buildDecisionLineageModel(files: Vec<GivenFile>) -> Lineage { given::lineage(&files) }
    extractRelations(file: GivenFile) -> Extraction { file.relations().map_err(Error::input)? }
    decisionLineage(relations: Vec<Relation>, edges: Vec<Edge>, id: u64, citation_limit: Option<f64>) -> DecisionLineage {
        DecisionLineage::of(&relations, Graph::from_iter(edges).successors(id), id, citation_limit)
    }
    collectDeclaredSuccessors(edges: Vec<Edge>, id: u64) -> Vec<Successor> { Graph::from_iter(edges).successors(id) }
    parseDecisionEntries(text: String) -> Vec<ParsedEntry> { given::entries(&text) }
    scanDecisionReferences(text: String) -> References { reference::scan(&text).in_utf16(&text) }

    buildSessionBrief(options: BriefOptions) -> Brief { brief::build_session_brief(host, options).await? }
    renderBrief(result: Brief) -> String { brief::render(&result) }
    estimateBriefTokens(text: String) -> u64 { brief::estimate_tokens(&text) }
    readBriefSettingsForRoot(root: String) -> Settings { brief::read_settings(host, &root).await }
    resolveBriefRequest(options: RequestOptions) -> Request {
        brief::resolve_request(host, &Project::open(host, &options.location).await?, &options.session_id).await?
    }
    searchProjectMemory(options: SearchOptions) -> SearchResults {
        search::search(host, &Project::open(host, &options.location).await?, &options).await?
    }

    generateStateManifest(scan: GivenScan, options: ManifestOptions) -> Manifest { manifest::generate_state_manifest(host, scan, options).await? }
    prepareStateManifest(root: String, options: ManifestOptions) -> PreparedManifest { manifest::prepare_state_manifest(host, &root, options).await? }
    writeStateManifest(root: String, options: ManifestOptions) -> PreparedManifest { manifest::write_state_manifest(host, &root, options).await? }

    inspectProjectCompatibility(options: InspectOptions) -> CompatibilityReport { compatibility::inspect_project_compatibility(host, options).await? }
    getProjectStatus(options: InspectOptions) -> Status { status::get_project_status(host, options).await? }
    renderStatusText(report: Status) -> String { status::render_status_text(&report) }

    initializeProjectMemory(options: InitOptions) -> InitOutcome { init::initialize(host, &options, Scope::TEXTS).await? }
    syncAgentInstructionFiles(options: SyncOptions) -> AgentSync {
        agent::sync_agent_files(host, &Project::open(host, &options.location).await?, &options).await?
    }
    refreshWorkflow(options: RefreshOptions) -> Refreshed {
        refresh::refresh_workflow(host, &Project::open(host, &options.location).await?, &options).await?
    }

    startProjectSession(options: StartOptions) -> Outcome<Started> {
        lane::start_session(host, &Project::open(host, &options.location).await?, &options, Scope::TEXTS).await?
    }
    continueProjectSession(options: ResumeOptions) -> Outcome<Resumed> {
        lane::continue_session(host, &Project::open(host, &options.location).await?, &options, Scope::TEXTS).await?
    }
    switchProjectSession(options: SwitchOptions) -> Outcome<Switched> {
        lane::switch_session(host, &Project::open(host, &options.location).await?, &options, Scope::TEXTS).await?
    }
    closeProjectSession(options: CloseOptions) -> Outcome<Closed> {
        lane::close_session(host, &Project::open(host, &options.location).await?, &options, Scope::TEXTS).await?
    }
    planDocsUpdate(options: PlanOptions) -> Plan {
        docs_update::plan_docs_update(host, &Project::open(host, &options.location).await?, &options).await?
    }
    renderDocsUpdatePlan(plan: Plan) -> String { docs_update::render_plan(&plan) }
    listProjectSessions(location: Location) -> LaneList { lane::list_sessions(host, &Project::open(host, &location).await?).await? }
    renderLaneInventoryLines(inventory: Inventory) -> Vec<String> { lane::render_inventory_lines(&inventory) }
}

#[derive(Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
struct Constants {
    package_version: &'static str,
    state_version: u32,
    doc_soft_size_limit_bytes: usize,
    agent_formats: &'static [agent::Format],
    lineage_contract_version: u32,
    relation_kinds: &'static [RelationKind],
    declared_relation_kinds: &'static [RelationKind],
    brief_contract_version: u32,
    brief_default_budget: u64,
    brief_min_budget: u64,
    brief_reserve_tokens: u64,
    brief_follow_up_cap: usize,
    brief_statuses: &'static [brief::Status],
    overview_path: &'static str,
}

const CONSTANTS: Constants = Constants {
    package_version: vibecompass_engine::PACKAGE_VERSION,
    state_version: manifest::STATE_VERSION,
    doc_soft_size_limit_bytes: architecture::SOFT_SIZE_LIMIT_BYTES,
    agent_formats: &agent::Format::ALL,
    lineage_contract_version: lineage::CONTRACT_VERSION,
    relation_kinds: &RelationKind::ALL,
    declared_relation_kinds: &RelationKind::DECLARED,
    brief_contract_version: brief::CONTRACT_VERSION,
    brief_default_budget: brief::DEFAULT_BUDGET,
    brief_min_budget: brief::MIN_BUDGET,
    brief_reserve_tokens: brief::RESERVE_TOKENS,
    brief_follow_up_cap: brief::FOLLOW_UP_CAP,
    brief_statuses: &brief::Status::ALL,
    overview_path: architecture::OVERVIEW_PATH,
};

/// The input is a JSON array of arguments.
fn parse<T: DeserializeOwned>(input: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(input)).map_err(
        |error| {
            let path = error.path().to_string();
            let cause = error.inner().to_string();
            let name = path.split_once('.').map_or("argument", |(_, option)| option);
            Error::input(format!(
                "bad {name}: {}",
                cause.split(" at line ").next().unwrap_or_default()
            ))
        },
    )
}

fn finish(output: &impl Serialize) -> String {
    crate::to_json(&Ok::<_, ()>(output))
}
