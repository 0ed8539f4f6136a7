//! The one table of operations. It yields both the dispatch and the TypeScript types.

use serde::de::DeserializeOwned;
use vibecompass_cli::{Invocation, Output};
use vibecompass_engine::agent::refresh::{self, RefreshOptions, Refreshed};
use vibecompass_engine::agent::{self, AgentSync, SyncOptions};
use vibecompass_engine::ask::Terminal;
use vibecompass_engine::brief::{self, Brief, BriefOptions, Request, RequestOptions};
use vibecompass_engine::docs_review::{self, ReviewOptions};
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
use vibecompass_format::lineage::given::{self, GivenFile};
use vibecompass_format::lineage::{DecisionLineage, Edge, Graph, Lineage, Relation, Successor};
use vibecompass_format::project::brief::Settings;
use vibecompass_text_api as text_api;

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
                    Ok(text_api::finish(&output))
                }),)*
                other => Box::pin(std::future::ready(text_api::call(other, &input).map_err(Error::input))),
            }
        }

        #[cfg(test)]
        pub fn declare(types: &mut impl text_api::Catalog) {
            text_api::declare(types);
            $(types.operation::<($($in,)*), $out>(stringify!($name));)*
        }
    };
}

operations! { |host|
    cli(invocation: Invocation) -> Output { vibecompass_cli::run(host, invocation).await }

    scanProjectMemory(root: String, is_filtered: bool) -> ScanResult { memory::scan_project_memory(host, root, is_filtered).await? }
    loadProjectReadModel(root: String) -> ReadModel { read_model::load_project_read_model(host, root).await? }
    fileKeys(query: FileQuery) -> FileKeys { file_lookup::file_keys(query) }

    buildDecisionLineageModel(files: Vec<GivenFile>) -> Lineage { given::lineage(&files) }
    decisionLineage(relations: Vec<Relation>, edges: Vec<Edge>, id: u64, citation_limit: Option<f64>) -> DecisionLineage {
        DecisionLineage::of(&relations, Graph::from_iter(edges).successors(id), id, citation_limit)
    }
    collectDeclaredSuccessors(edges: Vec<Edge>, id: u64) -> Vec<Successor> { Graph::from_iter(edges).successors(id) }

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
    preflightDocsReview(options: ReviewOptions, terminal: Terminal) -> docs_review::Outcome {
        docs_review::review_docs(host, &Project::open(host, &options.location).await?, &options, terminal).await?
    }
    renderDocsUpdatePlan(plan: Plan) -> String { docs_update::render_plan(&plan) }
    listProjectSessions(location: Location) -> LaneList { lane::list_sessions(host, &Project::open(host, &location).await?).await? }
    renderLaneInventoryLines(inventory: Inventory) -> Vec<String> { lane::render_inventory_lines(&inventory) }
}

/// The input is a JSON array of arguments.
fn parse<T: DeserializeOwned>(input: &str) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(input)).map_err(
        |error| {
            let path = error.path().to_string();
            let name = path.split_once('.').map_or("argument", |(_, option)| option);
            Error::input(format!("bad {name}: {}", text_api::cause(error.inner())))
        },
    )
}
