// Generated from core/api/src/operations.rs by `npm run generate`.

export interface Operations {
  validateDocsReviewOutput: { input: [string, ReviewContext], output: ReviewVerdict };
  validateMemoryFiles: { input: [Array<MemoryFile>], output: Findings };
  detectChangelogShapedLines: { input: [string], output: Array<string> };
  extractRelations: { input: [LineageSource], output: FileRelations };
  parseDecisionEntries: { input: [string], output: Array<ParsedEntry> };
  scanDecisionReferences: { input: [string], output: DecisionReferences };
  cli: { input: [Invocation], output: CliOutput };
  scanProjectMemory: { input: [string, boolean], output: RawScanResult };
  loadProjectReadModel: { input: [string], output: RawReadModel };
  fileKeys: { input: [FileQuery], output: FileKeys };
  buildDecisionLineageModel: { input: [Array<LineageSource>], output: LineageModel };
  decisionLineage: { input: [Array<Relation>, Array<LineageEdge>, number, number | null], output: LineageOfDecision };
  collectDeclaredSuccessors: { input: [Array<LineageEdge>, number], output: Array<DeclaredSuccessor> };
  buildSessionBrief: { input: [BriefOptions], output: SessionBrief };
  renderBrief: { input: [SessionBrief], output: string };
  estimateBriefTokens: { input: [string], output: number };
  readBriefSettingsForRoot: { input: [string], output: BriefSettings };
  resolveBriefRequest: { input: [BriefRequestOptions], output: BriefRequest };
  searchProjectMemory: { input: [SearchOptions], output: SearchResults };
  generateStateManifest: { input: [GivenScan, ManifestOptions], output: StateManifest };
  prepareStateManifest: { input: [string, ManifestOptions], output: RawPreparedManifest };
  writeStateManifest: { input: [string, ManifestOptions], output: RawPreparedManifest };
  inspectProjectCompatibility: { input: [InspectOptions], output: CompatibilityReport };
  getProjectStatus: { input: [InspectOptions], output: ProjectStatus };
  renderStatusText: { input: [ProjectStatus], output: string };
  initializeProjectMemory: { input: [InitOptions], output: InitOutcome };
  syncAgentInstructionFiles: { input: [SyncOptions], output: AgentSync };
  refreshWorkflow: { input: [RefreshOptions], output: Refreshed };
  startProjectSession: { input: [StartOptions], output: RawLaneOutcome<Started> };
  continueProjectSession: { input: [ResumeOptions], output: RawLaneOutcome<Resumed> };
  switchProjectSession: { input: [SwitchOptions], output: RawLaneOutcome<Switched> };
  closeProjectSession: { input: [CloseOptions], output: RawLaneOutcome<Closed> };
  planDocsUpdate: { input: [DocsUpdateOptions], output: DocsUpdatePlan };
  preflightDocsReview: { input: [DocsReviewOptions, Terminal], output: DocsReviewResult };
  renderDocsUpdatePlan: { input: [DocsUpdatePlan], output: string };
  listProjectSessions: { input: [Location], output: LaneList };
  renderLaneInventoryLines: { input: [LaneInventory], output: Array<string> };
}

export type AffectedDoc = { path: string, reasons: Array<string>, qualityWarnings: Array<QualityWarning>, size: DocSize, };

export type AgentFileResult = { format: AgentFormat, path: FsPath, relativePath: string, status: FileStatus, warning: string | null, changed: boolean,
/**
 * Lines of an adopted file that may contradict the block.
 */
conflicts: Array<Conflict>, };

export type AgentFileStatus = { format: AgentFormat, relativePath: string, status: FileStatus, warning: string | null, changed: boolean, conflicts: Array<Conflict>, };

export type AgentFilesStatus = { status: Health, dryRun: boolean, results: Array<AgentFileStatus>, errorMessage?: string, };

export type AgentFormat = "claude_md" | "agents_md" | "cursor_rules" | "copilot_instructions";

export type AgentSync = { rootDir: FsPath, toolingRootDir: FsPath, dryRun: boolean, results: Array<AgentFileResult>, backups: Array<Backup>, warnings: Array<string>, };

export type AppliedDoc = { path: string, status: "created" | "overwritten",
/**
 * Set if it held this very text already.
 */
unchanged?: boolean,
/**
 * In a dry run, what overwriting it would change.
 */
diff?: string, };

export type AppliedReview = { output_path: FsPath, output_hash: string, local_root_revision: string, manifest_hash: string, architecture_docs: Array<AppliedDoc>, coverage?: Record<string, unknown>, documentation_plan?: Record<string, unknown>, decision_candidates?: Array<ReviewDecision>, warnings?: Array<string>, applied_at: string, };

export type ArchitectureFacts = { domain: string | null, feature: string | null, component: string | null, status: string | null, content_mode: string | null, repo_ids: Array<string>, };

export type Availability = "available" | "unavailable";

/**
 * A copy of a file that was overwritten.
 */
export type Backup = { original: FsPath, copy: FsPath, };

export type Basis = "mention" | "range-expansion" | "listing" | "structured-field" | "prose";

export type Bootstrap = {
/**
 * Add a README to each folder.
 */
workflow?: boolean, claude?: boolean, agents?: boolean, };

export type BoundRepo = { repoId: string, mode: BranchMode, baseRevision: string, worktreePath: FsPath | null, };

export type BranchMode = "create" | "reuse";

export type BriefBudget = { limit: number, reserve: number, method: string, estimated_tokens: number, };

export type BriefGap = { code: GapCode, path?: string, terms?: Array<string>, message: string, };

export type BriefInputs = { files: Array<string>, feature_slugs: Array<string>, claims: Array<string>, lane_id: string | null, };

export type BriefOptions = { rootDir: string,
/**
 * Defaults to what the lane is working on.
 */
task?: string, files: TextList, featureSlugs: TextList, claims: TextList,
/**
 * Never inferred.
 */
laneId?: string,
/**
 * In tokens: at least 800, and 6000 by default.
 */
budget?: number,
/**
 * Patterns to add to `brief.exclude`.
 */
exclude: TextList,
/**
 * Further names for the root's repos, each with the repo's id.
 */
repoAliases: { [key in string]: string }, };

export type BriefRendering = {
/**
 * From 0 to 3: how much the frame is shortened to make room.
 */
compaction: number, follow_ups_shown: number, };

export type BriefRequest = { rootDir: FsPath, laneId: string | null, laneSource: SelectionSource | 'none', warnings: Array<string>, };

export type BriefRequestOptions = { sessionId?: string,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type BriefSelection = { query_terms: Array<string>, distinctive_terms: Array<string>, topic_absent: boolean,
/**
 * The rarest first.
 */
search_terms: Array<string>, };

export type BriefSettings = {
/**
 * Whether opening or resuming a lane writes its brief.
 */
enabled: boolean, enabledDeclared: boolean, exclude: Array<string>,
/**
 * With any, no memory file is opened for a brief or a search.
 */
problems: Array<string>, repos: unknown[], };

/**
 * What a brief was built from. Null where that was not read.
 */
export type BriefSource = { root_dir: FsPath, lane_id: string | null, manifest_hash: string | null, corpus_digest: string | null, exclude: Array<string>, lane_session: LaneSession | null, lane_bindings: LaneBindings | null, repo_aliases: { [key in string]: string },
/**
 * The decisions that the comments of the task's files cite.
 */
cited_in_comments: Array<number>, };

export type BriefStatus = "complete" | "partial" | "incomplete" | "no-match";

export type BriefTier = "mandatory" | "ranked" | "optional";

export type BriefUnit = {
/**
 * The kind, a colon, and the lane, the decision, the path or the category.
 */
id: string, tier: BriefTier, reasons: Array<string>, estimated_tokens: number, rank?: number, companion_ids?: Array<string>, omitted_reason?: Omission, } & ({ "kind": "lane" } & LaneUnit | { "kind": "lineage" } & LineageUnit | { "kind": "doc" } & DocUnit | { "kind": "note" } & NoteUnit | { "kind": "watch-out" } & WatchOut);

export type Canonical = { format_version: number | null, mode: string | null, local_root_revision: string, manifest_hash: string, document_count: number, warning_count: number, };

export type Checkpoint = "updated" | "not-needed" | "deferred";

export type CliOutput = { stdout: string, stderr: string, code: number, };

export type CloseOptions = {
/**
 * Needed when several lanes are open.
 */
sessionId?: string, title: string,
/**
 * Defaults to the "Working on" section of `wip.md`.
 */
workedOn?: string, completed: TextList,
/**
 * Decisions appended from the lane are listed without being named here.
 */
decisions: TextList, models: TextList, blockers: TextList, nextSteps: TextList, documentMaintenance?: DocumentMaintenance, lastThingCompleted?: string, nextSessionShould?: string,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type Closed = { projectFilePath: FsPath, sessionRelativePath: string, documentMaintenance: DocumentMaintenance,
/**
 * As of before the close.
 */
docsUpdatePlan: DocsUpdatePlan, workflowGuidance: Array<string>,
/**
 * Where they were. They are now under `archivePath`.
 */
removedScratchFiles: Array<FsPath>, rootDir: FsPath, toolingRootDir: FsPath, claudePath: FsPath, sessionId: string | null, sessionFilePath: FsPath, sessionDate: string, sessionNumber: number, worktreeCleanup: WorktreeCleanup | null, runtimeCleanup: RuntimeCleanup | null, archivePath: FsPath, };

export type Compatibility = { cliPackageVersion: string, package: PackageStamp, state: StateVersion, warnings: Array<CompatibilityWarning>, };

export type CompatibilityReport = { rootDir: FsPath, projectFilePath: FsPath, manifestPath: FsPath, cliPackageVersion: string, package: PackageStamp, state: StateVersion, warnings: Array<CompatibilityWarning>, };

export type CompatibilityWarning = { code: string, message: string, [detail: string]: unknown };

export type Component = { component_key: string, component: string, status: string, path: string, repo_ids: Array<string>, description: string | null, details: string | null, next_steps: string | null, retrieval_guidance: string | null, retrieval_scope: string | null, involved_files: Array<string>, warnings: Array<Diagnostic>, warning_count: number, };

export type Conflict = { line: number, text: string, };

export type Constants = { packageVersion: string, stateVersion: number, docSoftSizeLimitBytes: number, agentFormats: Array<AgentFormat>, lineageContractVersion: number, relationKinds: Array<RelationKind>, declaredRelationKinds: Array<RelationKind>, briefContractVersion: number, briefDefaultBudget: number, briefMinBudget: number, briefReserveTokens: number, briefFollowUpCap: number, briefStatuses: Array<BriefStatus>, overviewPath: string, };

/**
 * A doc lists one of the task's files, or a folder that holds it.
 */
export type Coverage = { relation: 'covers', source_kind: DocumentKind, source_path: string, source_section: string, source_hash: string, evidence: Evidence, basis: CoverageBasis, involved_file: string, input: string, input_kind: InputKind, };

export type CoverageBasis = "involved-file" | "involved-directory";

export type CoveragePlan = { summary: string | null, topology?: string, taxonomy?: Taxonomy,
/**
 * Empty if the plan has null for it.
 */
completeness_inventory?: Array<PlanItem>, areas: Array<PlanArea>, };

export type Decision = { decision_id: number, title: string, timestamp: string | null, decision: string | null, rationale: string | null, path: string, domain_file: string, };

export type DecisionFacts = { decision_ids: Array<number>, };

export type DecisionRecommendation = {
/**
 * A file directly under `decisions/`.
 */
target: string, title: string, decision: string, rationale: string, context: string | null, };

/**
 * One inside a range spans the whole range.
 */
export type DecisionReference = { id: number, start: number, end: number, evidence: Evidence, basis: Basis, range?: IdRange, };

export type DecisionReferences = { refs: Array<DecisionReference>, malformed: Array<MalformedReference>, };

export type DecisionSnapshot = { highestDecisionId: number | null, };

export type DeclaredRelation = { relation: RelationKind, target_decision_id: number, extent: Extent | null, scope: string | null, };

export type DeclaredSuccessor = { decision_id: number, relations: Array<RelationKind>,
/**
 * The first path to it, from the decision asked about.
 */
via: Array<number>, };

/**
 * A finding about one file. An error keeps the file, or the decision, out of the read model.
 */
export type Diagnostic = { code: DiagnosticCode, message: string, severity: Severity,
/**
 * 1-based, where one line is to blame.
 */
line?: number,
/**
 * The entry that an error in a decision file costs.
 */
decision_id?: number, };

export type DiagnosticCode = "conflict-marker" | "file-not-utf8" | "file-unreadable" | "link-not-followed" | "project-parse-failed" | "project-invalid-root" | "project-unknown-field" | "project-missing-format-version" | "project-missing-name" | "project-invalid-mode" | "project-invalid-repos" | "project-invalid-repo" | "project-unknown-repo-field" | "project-invalid-repo-id" | "project-duplicate-repo-id" | "project-invalid-repo-source" | "project-invalid-repo-path" | "project-invalid-repo-remote" | "project-remote-credentials" | "project-invalid-sync" | "project-unknown-sync-field" | "project-inline-secret" | "project-missing-credential-env-var" | "project-runtime-invalid" | "project-runtime-unknown-field" | "project-brief-invalid" | "project-metadata-too-large" | "architecture-parse-failed" | "architecture-missing-frontmatter" | "architecture-missing-field" | "architecture-repo-and-repos" | "architecture-unknown-repo" | "architecture-unknown-status" | "architecture-unknown-content-mode" | "architecture-missing-section" | "architecture-missing-evidence-metadata" | "architecture-generic-evidence-metadata" | "architecture-missing-blindspots-metadata" | "architecture-missing-repo-scope" | "architecture-changelog-smell" | "decision-invalid-id" | "decision-missing-entries" | "decision-missing-timestamp" | "decision-missing-decision" | "decision-missing-rationale" | "decision-unread-heading" | "duplicate-decision-id" | "session-unrecognized" | "session-recovery-checkpoint-path-invalid" | "session-recovery-checkpoint-heading-invalid" | "session-recovery-checkpoint-date-invalid" | "session-recovery-checkpoint-date-mismatch" | "session-filename-mismatch" | "session-missing-section" | "lineage-extraction-failed" | "lineage-field-invalid" | "lineage-forward-reference" | "lineage-structured-prose-conflict" | "malformed-decision-reference" | "unresolved-decision-reference";

export type DocSize = { byteLength: number, softLimitBytes: number, exceedsSoftLimit: boolean, };

export type DocUnit = { path: string, domain: string | null, feature: string | null, component: string | null, status: string | null, description: string | null, retrieval_guidance: string | null, retrieval_scope: string | null, missing_sections: Array<string>, source_hash: string, relations: Array<Coverage>, matched_terms: Array<string>, score: number,
/**
 * The passage that matched, unless the unit shows it anyway.
 */
excerpt: string | null, excerpt_line: number | null, };

export type DocsRebuild = { scope_path: string, stale_policy: StalePolicy, anchor_reconcile_required: boolean, architecture_docs: Array<StaleDoc>, architecture_doc_count: number, archive_root?: string | null, local_root_revision?: string, manifest_hash?: string, applied_at?: string, };

export type DocsReview = { status: string, markerPath: FsPath, errorMessage?: string, };

export type DocsReviewOptions = { guided: boolean, llm?: string, model?: string, provider?: ReviewProvider, anthropicEnvVar?: string, syncTarget?: string, sourceRootOverrides: SourceRootOverrides, runLocal: boolean, runLocalAnthropic: boolean, maxTokens?: number,
/**
 * For each try of `runLocal`.
 */
timeoutSeconds?: number, applyOutput: boolean,
/**
 * From the root.
 */
outputPath?: string, refreshIndex: boolean,
/**
 * The lane whose note lists the decisions.
 */
sessionId?: string, rebuild: boolean, apply: boolean, dryRun: boolean, scopePath?: string, stalePolicy?: StalePolicy, complete: boolean,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

/**
 * What a mode has nothing to say of is null.
 */
export type DocsReviewResult = { rootDir: FsPath, projectFilePath: FsPath, statePath: FsPath, status: string,
/**
 * False for a preview, which writes nothing.
 */
recorded: boolean, mode: string | null, llm: string | null, model: string | null, runtime: ({ provider: string } & Record<string, string>) | null, hosted: Record<string, unknown> | null, localReview: { provider: string, output_path: string, truncated: boolean } | null, sourceInventory: SourceInventory | null, applied: AppliedReview | null, appliedDecisionArtifact: Record<string, unknown> | null, rebuild: DocsRebuild | null, reviewPrompt: string | null, backups: Array<Backup>, warnings: Array<string>, message: string, };

export type DocsUpdateArchitecture = { affected: Array<AffectedDoc>, needsNewDoc: boolean, };

export type DocsUpdateDecisions = { highestDecisionId: number | null, decisionSnapshotHighestId: number | null, newDecisionIds: Array<number>,
/**
 * The lane's own too.
 */
newDecisions: Array<NewDecision>, };

export type DocsUpdateDelta = {
/**
 * A renamed file is here under both names.
 */
changedFiles: Array<string>, claimedPaths: Array<string>, sessionRepos: Array<string>, featureSlugs: Array<string>, renamedFiles: Array<RenamedFile>, };

export type DocsUpdateOptions = { sessionId?: string,
/**
 * Paths or `repo:path`s, in place of what git shows.
 */
changedFiles: TextList,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type DocsUpdatePlan = { rootDir: FsPath, cwd: FsPath, session: DocsUpdateSession | null, delta: DocsUpdateDelta, architecture: DocsUpdateArchitecture, decisions: DocsUpdateDecisions, staleness: Staleness | null, packageOwnedChanges: Array<string>, recommendations: Array<string>, warnings: Array<string>, };

export type DocsUpdateSession = { id: string, workingOn: string | null, decisionSnapshotHighestId: number | null, };

export type DocumentKind = "project" | "architecture" | "decision" | "session";

/**
 * Whether each kind of document was brought up to date before the close.
 */
export type DocumentMaintenance = { architectureDocs: Checkpoint, decisionLog: Checkpoint, sessionMaintenance: Checkpoint, };

export type Domain = { domain: string, domain_key: string, feature_count: number, features: Array<FeatureSummary>, };

export type Entry = { kind: EntryKind,
/**
 * With every link resolved, even if nothing is there yet.
 */
real: FsPath, size: number, modifiedMs: number, };

export type EntryKind = "missing" | "file" | "folder" | "other";

export type ErrorKind = "invalid-input" | "out-of-range" | "no-project" | "bad-file" | "refused" | "untrusted" | "locked" | "changed" | "io" | "git" | "network";

export type Evidence = "explicit" | "inferred";

export type Extent = "full" | "partial" | "scoped" | "unqualified";

export type Extracted = ProjectFacts | ArchitectureFacts | DecisionFacts | NoteFacts;

export type Failure = { kind: ErrorKind, message: string, };

export type Feature = { feature_key: string, domain: string, domain_key: string, feature: string, feature_slug: string, overall_status: string, component_count: number, component_status_counts: { [key in string]: number }, repo_ids: Array<string>, involved_files: Array<string>, components: Array<Component>,
/**
 * Those of its first doc.
 */
warnings: Array<Diagnostic>, warning_count: number, };

export type FeatureSummary = { feature_key: string, feature: string, feature_slug: string, overall_status: string, component_count: number, repo_ids: Array<string>, };

export type Fetch = { method: string, url: string, headers: Array<[string, string]>, timeLimitMs: number, limit: number, };

export type FileKeys = { path: string,
/**
 * The file, then each folder above it, then the patterns that match.
 */
keys: Array<string>, };

/**
 * What the read model keeps for looking up a file.
 */
export type FileLookup = { workspace: FsPath, repo_folders: Array<[string, FsPath]>,
/**
 * The keys that are not a plain `repo:path`, and so must each be tried.
 */
irregular_keys: Array<string>, };

export type FileOwner = { feature_key: string, domain: string, feature: string, component: string, component_key: string, component_path: string, repo_ids: Array<string>, matched_file: string, };

export type FileQuery = { path: string, repo_aliases: Array<[string, string]>, lookup: FileLookup, };

/**
 * What one file says.
 */
export type FileRelations = { relations: Array<Relation>, diagnostics: Array<LineageDiagnostic>, };

export type FileStatus = "create" | "update" | "adopt" | "dry-run-create" | "dry-run-update" | "dry-run-adopt" | "unchanged" | "current" | "warning" | "disabled" | "skipped" | "skipped-missing";

/**
 * A diagnostic with the root-relative path of its file.
 */
export type Finding = { path: string, code: DiagnosticCode, message: string, severity: Severity,
/**
 * 1-based, where one line is to blame.
 */
line?: number,
/**
 * The entry that an error in a decision file costs.
 */
decision_id?: number, };

export type Findings = { errors: Array<Finding>, warnings: Array<Finding>, };

export type Folders = { home: FsPath, temp: FsPath, };

export type FollowUp = { rank: number, priority: FollowUpPriority, decision_id?: number, path: string, heading: string | null, reason: string, };

export type FollowUpPriority = "required" | "ranked" | "nearby" | "lineage" | "optional";

/**
 * An absolute path with no `.` or `..`. Its root says whether Windows rules apply.
 */
export type FsPath = string;

export type GapCode = "excluded-decisions" | "skipped-file" | "unknown-decision" | "missing-handoff" | "missing-overview" | "unmatched-terms";

export type GitBinding = { branch: string, worktreeContainer: FsPath | null, markerPath: FsPath | null, repos: Array<BoundRepo>, };

export type GitExit = { status: number, stderr: string, };

export type GivenDocument = { path: string, kind: string, contentHash: string, byteLength: number, warnings: unknown, extracted: unknown, };

export type GivenError = { path: string, message: string, };

/**
 * A scan result, as far as a manifest needs it.
 */
export type GivenScan = { documents: Array<GivenDocument>, errors: Array<GivenError>, warnings: readonly unknown[], };

export type Health = "ok" | "errors" | "unreadable" | "unavailable";

export type HostError = {
/**
 * As Node names it: `ENOENT`, `ENOSPC`.
 */
code: string, message: string, };

export type HostedSync = { "status": "not-configured" } | { "status": "no-credential", credentialEnvVar: string, } | { "status": "not-checked" };

export type IdRange = { from: number, to: number, };

export type Identity = { pid: number,
/**
 * The same wherever `pid` means the same process.
 */
machine: string, seed: number, };

export type InitOptions = { name: string, mode: "local-only" | "local-primary" | "hosted-only", slug?: string, description?: string, repos: Array<RepoSpec>, sync?: SyncSpec, placementPattern?: Placement, bootstrap: Bootstrap,
/**
 * Append the managed block to agent files that have none.
 */
adoptExistingAgentFiles: boolean, closeSessionGitPublish: boolean, closeSessionGitRemote?: string,
/**
 * Merged into the `metadata` of `project.yaml`.
 */
metadata?: Record<string, unknown>, generatedAt?: string | Date,
/**
 * Replace an existing `project.yaml`, keeping a copy.
 */
force: boolean, replaceActiveLanes: boolean,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type InitOutcome = { rootDir: FsPath, toolingRootDir: FsPath, projectFilePath: FsPath, gitignorePath: FsPath, gitignoreUpdated: boolean, syncEnvVar: string | null, contextFilePath: FsPath, scaffoldCreatedFiles: Array<FsPath>, scaffoldSkippedFiles: Array<FsPath>, agentFileSync: AgentSync, backups: Array<Backup>, warnings: Array<string>, manifest: StateManifest, manifestPath: FsPath, scanResult: RawScanResult, };

export type InputKind = "file" | "claim";

export type InspectOptions = {
/**
 * The version to compare with, instead of this package's.
 */
packageVersion?: string,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type InventoryLane = { id: string, workingOn: string | null, sessionDate: string | null, sessionNumber: number | null, startedAt: string | null, resumedAt: string | null, resumeCount: number, branch: string | null, worktreeContainer: string | null, worktreeRepos: Array<string>, runtimePort: number | null, lastLogEntry: string | null, isCurrentHint: boolean, warnings: Array<string>, };

export type Invocation = { args: Array<string>, stdinIsTerminal: boolean, stdoutIsTerminal: boolean, stderrIsTerminal: boolean, };

export type KeptWorktree = { repoId: string, worktreePath: string, reason: KeptWorktreeReason,
/**
 * The reason in words.
 */
message: string, };

export type KeptWorktreeReason = "not-absolute" | "container-unverified" | "outside-container" | "cwd-inside" | "in-use" | "dirty" | "status-unknown" | "unreachable-commit" | "no-source-recorded" | "archive-failed" | "git-refused";

export type Lane = { id: string, status: string, workingOn: string | null, features: Array<string>, repos: Array<string>, claims: Array<string>, architectureDocs: Array<string>, decisionDomainFiles: Array<string>, startedAt: string | null, resumedAt: string | null, resumeCount: number, lastLogEntry: string | null, decisionSnapshot: DecisionSnapshot | null, branch: string | null, worktreeContainer: string | null, worktrees: { [key in string]: string }, worktreeSources: { [key in string]: string }, baseRevisions: { [key in string]: string }, runtime: Runtime | null, warnings: Array<string>, sessionDate: string | null, sessionNumber: number | null, };

/**
 * Short hashes of what the brief took from the lanes.
 */
export type LaneBindings = { session: string, handoff: string, other_lanes: string, };

export type LaneBrief = { state: LaneBriefState, status: BriefStatus | null, reason: string | null, path: FsPath | null, source: SourceRoot | null, staleReasons: Array<string>, generatedAt: string | null, warnings: Array<string>, };

export type LaneBriefState = "off" | "written" | "kept" | "regenerated" | "failed" | "refused";

export type LaneInventory = { current: string | null, lanes: Array<InventoryLane>, };

export type LaneList = { rootDir: FsPath, current: string | null, lanes: Array<Lane>, inventory: LaneInventory, };

export type LaneOverlap = { laneId: string, sharedRepos: Array<string>, overlappingPaths: Array<string>, };

export type LaneSession = { date: string, number: number, };

export type LaneStatus = { id: string, status: string, workingOn: string | null, };

export type LaneUnit = { lane_id: string, working_on: string | null, handoff_path: string, handoff_exists: boolean, handoff_next: string | null, open_review: string | null, };

export type LineageDiagnostic = { code: DiagnosticCode, path: string, line: number | null, decision_id?: number, message: string, };

/**
 * As much of a relation as succession needs.
 */
export type LineageEdge = { relation: RelationKind, source_decision_id: number | null, target_decision_id: number, };

export type LineageMember = { role: MemberRole, decision_id: number, title: string, path: string, line: number, date: string | null, decision: string | null, impact: string | null, via: Array<number>,
/**
 * What it declares about the other members.
 */
successor_relations: Array<DeclaredRelation>,
/**
 * All that it declares.
 */
declared_relations: Array<DeclaredRelation>, section_hash: string, };

export type LineageModel = { contract_version: number, status: Availability, decision_count: number | null, relation_counts: { [key in RelationKind]?: number } | null, relations: Array<Relation> | null, unavailable_sources: Array<UnavailableSource>, diagnostics: Array<LineageDiagnostic>, };

/**
 * All that is known around one decision.
 */
export type LineageOfDecision = { outgoing: Array<Relation>, incoming: Array<Relation>, declared_successors: Array<DeclaredSuccessor>, made_in: Array<string>, cited_by: Array<Relation>, cited_by_total: number, };

export type LineageSource = { path: string, kind: DocumentKind, content: string, };

/**
 * A decision, then every declared successor, newest first.
 */
export type LineageUnit = { root_decision_id: number, members: Array<LineageMember>,
/**
 * Wording of other decisions that may change a member.
 */
unknown_incoming: Array<UnknownWording>,
/**
 * The paths of the docs that cite the decision.
 */
cited_by: Array<string>,
/**
 * The doc unit whose text cites it.
 */
companion_of?: string, matched_terms: Array<string>, score: number,
/**
 * The passage that matched, unless the unit shows it anyway.
 */
excerpt: string | null, excerpt_line: number | null, };

/**
 * The names directly in a folder.
 */
export type Listing = {
/**
 * Each with its size, unless that cannot be read.
 */
files: Array<[string, number | null]>, folders: Array<string>, links: Array<string>, };

export type Location = {
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type MalformedReference = { token: string, start: number, end: number, };

export type ManifestChange = { path: FsPath, status: "updated" | "planned-update", documentCount: number, warningCount: number, };

export type ManifestDocument = { kind: DocumentKind, content_hash: string, byte_length: number, warnings: Array<Diagnostic>, extracted: Extracted | null, };

export type ManifestOptions = { generatedAt?: string | Date, packageVersion?: string, activeSessions?: { current: string | null, lanes: readonly object[] } | null,
/**
 * Replaces the stored sync cursor. Null drops it.
 */
sync?: Record<string, unknown> | null, };

export type ManifestState = { exists: boolean, current: boolean, manifest_hash: string, };

export type MemberRole = "root" | "successor";

export type MemoryDocument = { path: string, kind: DocumentKind, content: string, contentHash: string, byteLength: number, extracted: Extracted | null, warnings: Array<Diagnostic>, errors: Array<Finding>, };

export type MemoryFile = {
/**
 * From the root, such as `decisions/api.md`.
 */
path: string, content: string, };

export type MemoryStatus = { status: Health, architectureDocCount: number, architectureWarningCount: number, warningSample: Array<Sample>, truncatedWarningCount: number, errorCount: number, errorSample: Array<Sample>, truncatedErrorCount: number, decisionCount: number, sessionNoteCount: number,
/**
 * Warnings that something was not read, or not read right, outside `architecture/`.
 */
unreadSample: Array<Sample>, errorMessage?: string, };

export type Moment = { epochMs: number,
/**
 * Local time less UTC.
 */
offsetMinutes: number, };

export type NewDecision = { id: number, path: string,
/**
 * The other open lane that took it.
 */
laneId?: string, };

export type NewNote = { path: string, reasons: Array<string>, };

export type NewerDecision = { decision_id: number, title: string, path: string, };

export type NoteFacts = { title: string | null, session_date: string | null, session_number: number | null, };

export type NoteUnit = { path: string, title: string, date: string | null, number: number | null, made_decision_ids: Array<number>, next_session: string | null, source_hash: string, matched_terms: Array<string>, score: number,
/**
 * The passage that matched, unless the unit shows it anyway.
 */
excerpt: string | null, excerpt_line: number | null, };

export type Observed = { observed_version: string, observed_at: string, };

export type ObservedState = { observedVersion: number | null, expectedVersion: number, packageObservedVersion: string | null, };

export type Omission = "budget" | "companions-exceed-allowance";

export type Orientation = { path: string, exists: boolean | null, };

export type OtherLane = { lane_id: string, working_on: string | null, claims: Array<string>, overlapping_claims: Array<string>, unreadable: boolean, };

export type PackageStamp = { status: StampStatus, rootVersion: string | null, cliVersion: string, errorMessage?: string, };

/**
 * Offsets are in UTF-16 units.
 */
export type ParsedEntry = { decision_id: number, title: string, heading: string, start: number, end: number, text: string, fields: Array<ParsedField>, };

export type ParsedField = { name: string,
/**
 * Of its text.
 */
start: number, text: string, };

export type Placement = "workspace-root" | "primary-repo" | "dedicated-memory-repo";

export type PlanArea = { id: string, status: string, coverage: string, title?: string, purpose?: string, parent?: string, run_scope?: string, proposed_path?: string, linked_inventory_ids?: Array<string>, evidence: Array<string>, blindspots: Array<string>, reason?: string, anchor_action?: string, anchor_reason?: string, anchor_paths?: Array<string>, domain: string | null, feature: string | null, component: string | null, };

export type PlanItem = { id: string, repo_id?: string, kind?: string, label?: string, confidence?: string, status: string, coverage_area_ids?: Array<string>, evidence: Array<string>, blindspots: Array<string>, };

export type Process = { startedMs: number | null, };

export type ProjectFacts = { format_version: number | null, name: string | null, slug: string | null, description: string | null, mode: string | null, repo_ids: Array<string>, repos: Array<Repo>, };

export type ProjectSettings = { status: Health, name: string | null, mode: string | null, repos: Array<RepoSettings>, sync: SyncSettings | null, errorMessage?: string, };

export type ProjectStatus = { generatedAt: string, rootDir: FsPath, hostedSync: HostedSync, toolingRootDir: FsPath, project: ProjectSettings, compatibility: Compatibility, sessions: SessionsStatus, docsReview: DocsReview, agentFiles: AgentFilesStatus, projectMemory: MemoryStatus, recommendations: Array<string>, };

export type ProjectSummary = { name: string | null, slug: string | null, description: string | null, mode: string | null, format_version: number | null, root_dir: string, repos: Array<Repo>, document_count: number, warning_count: number, local_root_revision: string, manifest_hash: string, last_manifest_generated_at: string | null, freshness: string, };

export type ProposedDoc = { path: string, content: string, };

export type QualityWarning = { code: string, message: string, severity: string, };

/**
 * A lane command's own report, with what it refreshed.
 */
export type RawLaneOutcome<T> = { warnings: Array<string>, manifest: RawPreparedManifest | null, agentFileSync: AgentSync, } & T;

export type RawPreparedManifest = { manifest: StateManifest, manifestPath: FsPath, scanResult: RawScanResult, };

export type RawReadModel = {
/**
 * When the stored manifest was made if it is current, else when this was.
 */
freshness: string, repo_aliases: Array<[string, string]>, manifest_state: ManifestState, project: ProjectSummary, warning_summary: WarningSummary, domains: Array<Domain>, features: Array<Feature>,
/**
 * Newest first.
 */
decisions: Array<Decision>,
/**
 * Newest first.
 */
sessions: Array<SessionNote>, file_owners: Array<[string, Array<FileOwner>]>, decision_lineage: LineageModel,
/**
 * For `getFileContext`.
 */
file_lookup: FileLookup,
/**
 * The errors for which files or decisions were left out.
 */
skipped: Array<Finding>, };

export type RawScanResult = { rootDir: string,
/**
 * Sorted by path.
 */
documents: Array<MemoryDocument>, errors: Array<Finding>, warnings: Array<Finding>, };

export type RefreshOptions = {
/**
 * Without this, nothing is written.
 */
apply: boolean, dryRun: boolean, updatePackageStamp: boolean, allowDowngradeTemplates: boolean,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type Refreshed = { rootDir: FsPath, toolingRootDir: FsPath, dryRun: boolean, applied: boolean, compatibility: CompatibilityReport, projectFile: StampChange, workflowFiles: Array<WorkflowFile>, manifest: ManifestChange, agentFileSync: AgentSync, backups: Array<Backup>, warnings: Array<string>, };

export type Relation = { relation: RelationKind, source_kind: DocumentKind, source_path: string, source_decision_id: number | null, source_section: string | null, source_field: string | null, source_line: number, source_hash: string, section_hash: string, target_decision_id: number, evidence: Evidence, basis: Basis, extent: Extent | null, scope: string | null, cue: string | null, excerpt: string | null, occurrences: number, target_exists?: boolean, };

export type RelationKind = "cites" | "references" | "made" | "supersedes" | "amends" | "preserves" | "unknown";

export type RemovedWorktree = { repoId: string, worktreePath: FsPath, sourceDir: FsPath,
/**
 * Its ignored files that were not build output, where they are now.
 */
archivedFiles: Array<FsPath>, deletedBuildFolders: Array<string>, };

export type RenamedFile = { from: string, to: string, };

export type Repo = { id: string, source: string,
/**
 * Without any credentials that the file holds.
 */
remote: string | null, path: string | null, default_branch: string | null, };

export type RepoAlias = { destination: string, source: string, };

export type RepoSettings = { id: string, source: string, remote: string | null, path: string | null, defaultBranch: string | null, };

export type RepoSpec = { id: string, remote?: string, defaultBranch?: string, source?: "git" | "local",
/**
 * From the folder that holds the root.
 */
path?: string, };

export type Request = { "op": "exist", paths: Array<FsPath>, } | { "op": "inspect", paths: Array<FsPath>, } | { "op": "read", paths: Array<FsPath>, } | { "op": "walk", folder: FsPath, skip: string | null, limit: number, } | { "op": "list", folders: Array<FsPath>, } | { "op": "makeFolder", folder: FsPath, private: boolean, } | { "op": "write", path: FsPath, like: FsPath | null, } | { "op": "rename", from: FsPath, to: FsPath, } | { "op": "remove", path: FsPath, } | { "op": "removeEmptyFolder", folder: FsPath, } | { "op": "lock", folder: FsPath, owner: string, } | { "op": "unlock", folder: FsPath, } | { "op": "process", pid: number, } | { "op": "identity" } | { "op": "workingFolder" } | { "op": "folders" } | { "op": "variable", name: string, } | { "op": "now" } | { "op": "sleep", ms: number, } | { "op": "git", folder: FsPath, args: Array<string>, timeLimitMs: number | null, } | { "op": "prompt", text: string, message: string, defaultValue: string, } | { "op": "show", text: string, } | { "op": "fetch" } & Fetch | { "op": "readInput", path: FsPath | null, limit: number, } | { "op": "excluded", paths: Array<string>, };

export type ResponseHead = { status: number,
/**
 * By lowercase name.
 */
headers: { [key in string]: string }, };

export type ResumeOptions = {
/**
 * Needed when several lanes are open.
 */
sessionId?: string,
/**
 * A new summary.
 */
workingOn?: string,
/**
 * Of the resume, `YYYY-MM-DD`. Defaults to today.
 */
date?: string,
/**
 * `false` leaves the lane's brief as it is.
 */
brief?: boolean,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, sourceRootDir?: string, sourceSessionId?: string, lastThingCompleted?: string, blockers?: string, nextSessionShould?: string, };

export type Resumed = { gitBinding: ResumedBinding | null, selectionSource: SelectionSource, latestFinalizedSessionPath: FsPath | null, resumeDate: string, resumedAt: string, resumeCount: number, workingOn: string | null, workingOnUpdated: boolean, startedAt: string | null, laneAgeDays: number | null, otherLanes: Array<Lane>, inventory: LaneInventory, docsUpdatePlan?: DocsUpdatePlan, wipFilePath: FsPath, handoffFilePath: FsPath, runtime: Runtime | null, brief: LaneBrief, rootDir: FsPath, toolingRootDir: FsPath, claudePath: FsPath, sessionId: string | null, sessionFilePath: FsPath, sessionDate: string, sessionNumber: number, };

export type ResumedBinding = { branch: string, worktreeContainer: string | null, worktrees: { [key in string]: string }, };

/**
 * What is known of the project. It adds warnings, and no errors.
 */
export type ReviewContext = {
/**
 * What `state/docs-review-source-inventory.json` holds.
 */
inventory?: object | null,
/**
 * Whether there are earlier docs, which each area of the plan must then refer to.
 */
hasAnchors?: boolean, };

export type ReviewDecision = { decision_id: number, target_path: string, title: string, refreshed_index: boolean,
/**
 * Set if the log held it already.
 */
already_recorded?: boolean, };

export type ReviewProblem = { code: ReviewProblemCode, message: string,
/**
 * In the output, from 1.
 */
line: number,
/**
 * The file that the block is for.
 */
path?: string, };

/**
 * The warnings come last, in the order in which they are listed.
 */
export type ReviewProblemCode = "output_too_large" | "cut_off" | "no_blocks" | "malformed_opener" | "unclosed_block" | "ambiguous_fence" | "invalid_doc_path" | "duplicate_doc_path" | "invalid_frontmatter" | "missing_frontmatter_field" | "conflict_marker" | "duplicate_plan" | "invalid_plan" | "invalid_area" | "invalid_inventory_item" | "unknown_area_id" | "unknown_inventory_id" | "invalid_decision_target" | "missing_decision_field" | "missing_completeness_inventory" | "accepted_inventory_without_area" | "incomplete_inventory_blindspot" | "missing_anchor_action" | "missing_anchor_reason" | "missing_anchor_paths" | "scanned_unaccounted" | "source_unavailable" | "oversized_architecture_doc" | "missing_review_metadata" | "missing_evidence_metadata" | "generic_evidence_metadata" | "missing_blindspots_metadata" | "missing_retrieval_guidance" | "missing_involved_files" | "missing_repo_scope" | "unknown_content_mode" | "changelog_shaped_architecture_doc" | "misplaced_project_map";

export type ReviewProvider = "anthropic";

export type ReviewVerdict = { ok: boolean,
/**
 * In the order of their lines.
 */
errors: Array<ReviewProblem>, warnings: Array<ReviewProblem>, docs: Array<ProposedDoc>, plan: CoveragePlan | null, decisions: Array<DecisionRecommendation>, };

export type Runtime = { port: number | null, tmpDir: string | null, };

export type RuntimeCleanup = { tmpDir: string, removed: boolean, reason: "not-absolute" | "missing" | "outside-namespace" | "lane-id-mismatch" | "cwd-inside" | "remove-failed" | null, warnings: Array<string>, };

export type Sample = { path: string, code: string, message: string, };

export type ScannedRoot = { repo_id: string, kind: string, status: string, path?: FsPath,
/**
 * Absent unless it can be read.
 */
scan_path?: FsPath, repo_root_path?: string, remote?: string, };

export type SearchHit = { kind: SearchKind,
/**
 * `D-012`, or the path.
 */
id: string, title: string, path: string,
/**
 * Of the passage that matched.
 */
line: number, excerpt: string,
/**
 * The decisions that declare that they supersede or amend it, directly or not, newest first.
 */
successors: Array<string>, };

export type SearchKind = "doc" | "decision" | "note";

export type SearchOptions = { query: string, kind?: SearchKind,
/**
 * 10 by default.
 */
limit?: number,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type SearchResults = { query: string,
/**
 * Best first.
 */
results: Array<SearchHit>,
/**
 * Before the limit.
 */
total: number, warnings: Array<string>, };

export type SelectionSource = "flag" | "marker" | "worktree" | "single-lane";

export type SessionBrief = { contract_version: number, status: BriefStatus, status_reason: string, retrieval_error: string | null, task: string, inputs: BriefInputs, source: BriefSource, orientation: Orientation, budget: BriefBudget, selection: BriefSelection, units: Array<BriefUnit>, omitted: Array<BriefUnit>,
/**
 * The ids of units whose decisions are all shown in others.
 */
covered_by_other_units: Array<string>, follow_ups: Array<FollowUp>, follow_up_cap: number, gaps: Array<BriefGap>, warnings: Array<string>, render: BriefRendering, };

export type SessionNote = { path: string, title: string | null, session_date: string | null, session_number: number | null, };

export type SessionsStatus = { status: Health, current: string | null, lanes: Array<LaneStatus>, errorMessage?: string, };

export type Severity = "error" | "warning";

export type SourceEvidence = { path: string, reason: string, tags?: [string], };

export type SourceInventory = { version: number, producer: Record<string, string>, source_roots: Array<ScannedRoot>, summary: SourceInventorySummary, items: Array<SourceItem>, warnings: Array<SourceWarning>, };

export type SourceInventorySummary = { item_count: number, by_kind: { [key in string]: number }, warning_count: number, };

export type SourceItem = { id: string, repo_id: string, kind: string, logical_name: string, label: string, confidence: string, tags?: [string], evidence: Array<SourceEvidence>, };

export type SourceRoot = {
/**
 * Whether it is another root than the lane's own.
 */
adapter: boolean, root_dir: FsPath, lane_id: string, repo_aliases: Array<RepoAlias>, };

export type SourceRootOverride = { repoId: string, path: string, };

export type SourceRootOverrides = Array<SourceRootOverride> | { [key in string]: string };

export type SourceWarning = { code: string, repo_id: string, path?: string, limit?: number, size_bytes?: number, message: string, };

export type StaleBase = { repoId: string, baseRevision: string, headRevision: string, };

/**
 * A worktree that is gone.
 */
export type StaleBinding = { repo: string, path: string, };

export type StaleDoc = { path: string, action: StalePolicy, archive_path?: string, };

export type StalePolicy = "keep" | "archive";

export type Staleness = {
/**
 * All but the lane's own, in this checkout or in another.
 */
newDecisions: Array<NewDecision>, staleBaseRevisions: Array<StaleBase>, newSessionNotes: Array<NewNote>, laneOverlaps: Array<LaneOverlap>, notEvaluated: Array<string>,
/**
 * One sentence for each of the above.
 */
entries: Array<string>, };

export type StampChange = { path: FsPath, status: "unchanged" | "stamp-create" | "stamp-update", changed: boolean, packageVersion: string | null, warning: string | null, };

export type StampStatus = "current" | "unknown" | "legacy" | "behind" | "ahead" | "invalid";

export type StartOptions = { sessionId: string, workingOn: string, features: TextList, repos: TextList, claims: TextList, architectureDocs: TextList, decisionDomainFiles: TextList,
/**
 * Another name for `decisionDomainFiles`.
 */
decisionDomains: TextList,
/**
 * A branch to create or reuse in each of `repos`.
 */
branch?: string,
/**
 * Also checks the branch out, in a worktree for each repo.
 */
worktree: boolean,
/**
 * `YYYY-MM-DD`. Defaults to today.
 */
date?: string,
/**
 * `false` skips the lane's brief.
 */
brief?: boolean,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, lastThingCompleted?: string, blockers?: string, nextSessionShould?: string, };

export type Started = { gitBinding?: GitBinding, wipFilePath: FsPath, handoffFilePath: FsPath, runtime: Runtime | null, brief: LaneBrief, rootDir: FsPath, toolingRootDir: FsPath, claudePath: FsPath, sessionId: string | null, sessionFilePath: FsPath, sessionDate: string, sessionNumber: number, };

export type StateManifest = { state_version: number, generated_at: string, canonical: Canonical, package: Observed, documents: { [key in string]: ManifestDocument }, active_sessions?: { current: string | null, lanes: Array<Record<string, unknown>> }, sync?: Record<string, unknown>, };

export type StateVersion = { "status": "current" } & ObservedState | { "status": "unsupported" } & ObservedState | { "status": "missing" } | { "status": "unreadable", errorMessage: string, };

export type SwitchOptions = { sessionId: string,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type Switched = { rootDir: FsPath, claudePath: FsPath, current: string, lanes: Array<Lane>, };

export type SyncOptions = {
/**
 * One format instead of all.
 */
format?: AgentFormat,
/**
 * Append the block to files that have none.
 */
adoptExisting: boolean,
/**
 * Create no file.
 */
existingOnly: boolean, dryRun: boolean,
/**
 * What other paths are relative to. Defaults to the working folder.
 */
cwd?: string,
/**
 * The memory root. Defaults to a lane marker's, else the nearest `.compass` upward.
 */
rootDir?: string,
/**
 * Where agent instruction files go. Defaults to beside the root.
 */
toolingRootDir?: string, };

export type SyncSettings = { provider: string | null, apiUrl: string | null, projectId: string | null, credentialSource: string | null, credentialEnvVar: string | null, defaultTarget: string | null, targets: Array<SyncTarget>, };

export type SyncSpec = { apiUrl: string, projectId: string, credentialEnvVar: string, };

export type SyncTarget = { name: string, apiUrl: string | null, projectId: string | null, credentialEnvVar: string | null, };

export type Taxonomy = { primary_axis?: string, rationale?: string, };

/**
 * Whether somebody is there.
 */
export type Terminal = { canAsk: boolean, showsProgress: boolean, };

/**
 * A list of non-blank, trimmed strings.
 */
export type TextList = readonly string[] | string;

/**
 * Paths below the walked folder, with `/`.
 */
export type Tree = { files: Array<string>, links: Array<string>,
/**
 * Folders that could not be listed.
 */
failures: Array<[string, HostError]>, };

export type UnavailableSource = { path: string, kind: DocumentKind, error: string, };

export type UnknownWording = { source_decision_id: number, target_decision_id: number, title: string, path: string, cue: string | null, excerpt: string | null, };

export type WarningCount = { code: string, count: number, };

export type WarningSummary = { total: number, by_code: Array<WarningCount>, };

export type WatchOut = {
/**
 * The highest decision when the lane was opened.
 */
snapshot: number | null, } & ({ "category": "other-lanes", "items": Array<OtherLane> } | { "category": "newer-decisions", "items": Array<NewerDecision> } | { "category": "stale-bindings", "items": Array<StaleBinding> });

export type WorkflowFile = { kind: string, path: FsPath, relativePath: string, status: FileStatus, changed: boolean, warning: string | null, };

export type WorktreeCleanup = { branch: string | null, removed: Array<RemovedWorktree>, surviving: Array<KeptWorktree>, markerRemoved: boolean, markerKept: boolean, containerRemoved: boolean,
/**
 * Removes those that were kept, once their reason is gone.
 */
removeCommand: string | null, };
