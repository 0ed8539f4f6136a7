// The JavaScript API. Each function forwards to an operation of the core, and restores what JSON cannot hold.

import { constants } from './lib/constants.js';
import { run, runSync } from './lib/driver.cjs';
import { canAsk } from './lib/host/terminal.cjs';
import { given } from './lib/options.js';
import { textApi } from './lib/text-api.js';

export * from './brief.js';
export * from './lib/text-constants.js';
export * from './lineage.js';

/**
 * @import * as Core from './lib/operations.cjs'
 * @typedef {DocumentOf<'project', Core.ProjectFacts>} ProjectDocument
 * @typedef {ProjectDocument | DocumentOf<'architecture', Core.ArchitectureFacts> |
 *   DocumentOf<'decision', Core.DecisionFacts> | DocumentOf<'session', Core.NoteFacts>} MemoryDocument
 * @typedef {Omit<Core.RawScanResult, 'documents'> & {documents: MemoryDocument[], project: ProjectDocument}} ScanResult
 * @typedef {Omit<Core.RawPreparedManifest, 'scanResult'> & {scanResult: ScanResult}} PreparedManifest
 * @typedef {Omit<Core.RawReadModel, 'repo_aliases' | 'file_owners'> &
 *   {repo_aliases: Map<string, string>, file_owners: Map<string, Core.FileOwner[]>}} ReadModel
 * @typedef {Core.ProjectStatus} ProjectStatus
 * @typedef {Core.DocsUpdatePlan} DocsUpdatePlan
 * @typedef {Core.DocsReviewResult} DocsReviewResult
 * @typedef {Core.ReviewVerdict} ReviewVerdict
 * @typedef {Core.ReviewProblem} ReviewProblem
 * @typedef {import('./lib/host/types.cjs').Environment} Environment
 * @typedef {Core.Feature} Feature
 * @typedef {Core.Component} Component
 * @typedef {Core.Decision} Decision
 * @typedef {Core.FileOwner} FileOwner
 * @typedef {Core.Finding} Finding
 * @typedef {Core.Lane} Lane
 * @typedef {Core.StateManifest} StateManifest
 */

/**
 * @template Kind, Facts
 * @typedef {Omit<Core.MemoryDocument, 'kind' | 'extracted'> & {kind: Kind, extracted: Facts | null}} DocumentOf
 */

/**
 * @template Report
 * @typedef {Report & {warnings: string[], manifest: PreparedManifest | null, agentFileSync: Core.AgentSync}} LaneResult
 */

/**
 * @template Options
 * @template {keyof Options} Needed
 * @typedef {Partial<Options> & Required<Pick<Options, Needed>>} Needing
 */

export const STATE_VERSION = constants.stateVersion;

export const {
  validateDocsReviewOutput,
  validateMemoryFiles,
  detectChangelogShapedLines,
  extractArchitectureDocCitations,
  extractDecisionFileRelations,
  extractSessionNoteRelations,
  parseDecisionEntries,
  scanDecisionReferences,
} = textApi(runSync);

/**
 * Reads and checks every canonical file. Bad content is reported, never thrown.
 * @param {string} rootDir
 * @param {{exclude?: (path: string) => boolean}} [options] `exclude` drops files before they are opened.
 */
export async function scanProjectMemory(rootDir, { exclude } = {}) {
  return withProject(await run('scanProjectMemory', [rootDir, Boolean(exclude)], { exclude }));
}

/**
 * The whole memory as one value. Files with errors are left out, and listed in `skipped`.
 * @param {string} rootDir
 * @returns {Promise<ReadModel>}
 */
export async function loadProjectReadModel(rootDir) {
  const model = await run('loadProjectReadModel', [rootDir]);
  return { ...model, repo_aliases: new Map(model.repo_aliases), file_owners: new Map(model.file_owners) };
}

/**
 * @param {ReadModel} model
 * @param {{decisionLimit?: number, sessionLimit?: number}} [options]
 */
export function getProjectContext(model, { decisionLimit, sessionLimit } = {}) {
  const { freshness, manifest_state, project, warning_summary, domains, skipped } = model;
  const { status, unavailable_sources } = model.decision_lineage;
  const recent_decisions = model.decisions.slice(0, decisionLimit ?? 10);
  const recent_sessions = model.sessions.slice(0, sessionLimit ?? 5);
  return {
    freshness,
    manifest_state,
    project,
    warning_summary,
    domains,
    recent_decisions,
    recent_sessions,
    decision_lineage: { status, unavailable_sources },
    skipped,
  };
}

/**
 * @param {ReadModel} model
 * @param {string | {featureKey?: string, domain?: string, feature?: string}} lookup A key, or display names.
 */
export function getFeatureContext(model, lookup) {
  const {
    featureKey,
    domain,
    feature: name,
  } = typeof lookup === 'string' ? { featureKey: lookup } : (lookup ?? {});
  const feature = model.features.find((candidate) =>
    featureKey
      ? candidate.feature_key === featureKey
      : candidate.domain === domain && candidate.feature === name,
  );
  return feature ? { freshness: model.freshness, feature } : null;
}

/**
 * The newest decisions.
 * @param {ReadModel} model
 * @param {{limit?: number}} [options] From 1 to 100; 20 by default.
 */
export function getDecisionLog(model, { limit } = {}) {
  const count = Math.min(Math.max(limit ?? 20, 1), 100);
  return { freshness: model.freshness, decisions: model.decisions.slice(0, count) };
}

/**
 * The components whose docs list this file, a folder above it, or a pattern that it matches.
 * @param {ReadModel} model
 * @param {string} path `repo:path`, a path in the only repo, or an absolute one.
 */
export function getFileContext(model, path) {
  const query = { path, repo_aliases: [...model.repo_aliases], lookup: model.file_lookup };
  const found = runSync('fileKeys', [query]);
  // The closest match of each component comes first.
  const seen = new Set();
  const owners = found.keys
    .flatMap((key) => model.file_owners.get(key) ?? [])
    .filter(({ component_path }) => !seen.has(component_path) && seen.add(component_path));
  return { freshness: model.freshness, path: found.path, owners };
}

/**
 * Throws if the scan has errors.
 * @param {Core.GivenScan} scan
 * @param {Core.ManifestOptions} [options]
 */
export function generateStateManifest({ documents, errors, warnings }, options) {
  const withoutText = documents.map((document) => ({ ...document, content: undefined }));
  return runSync('generateStateManifest', [{ documents: withoutText, errors, warnings }, given(options)]);
}

/**
 * The manifest that `writeStateManifest` would write.
 * @param {string} rootDir
 * @param {Core.ManifestOptions} [options]
 */
export async function prepareStateManifest(rootDir, options) {
  return withScan(await run('prepareStateManifest', [rootDir, given(options)]));
}

/**
 * @param {string} rootDir
 * @param {Core.ManifestOptions} [options]
 */
export async function writeStateManifest(rootDir, options) {
  return withScan(await run('writeStateManifest', [rootDir, given(options)]));
}

/** @param {Core.InspectOptions} [options] */
export async function inspectProjectCompatibility(options) {
  return run('inspectProjectCompatibility', [given(options)]);
}

/** @param {{warnings: {message: string}[]}} result */
export function formatCompatibilityWarnings(result) {
  return result.warnings.map((warning) => warning.message);
}

/**
 * @param {Core.InspectOptions & {env?: Record<string, string | undefined>}} [options]
 * @returns {Promise<ProjectStatus>}
 */
export async function getProjectStatus({ env, ...options } = {}) {
  const { generatedAt, rootDir, toolingRootDir, project, ...rest } = await run(
    'getProjectStatus',
    [given(options)],
    { env },
  );
  return { generatedAt, rootDir, toolingRootDir, project, ...rest };
}

/** @param {ProjectStatus} status */
export function renderStatusText(status) {
  return runSync('renderStatusText', [status]);
}

/**
 * The status as `status --json` prints it.
 * @param {ProjectStatus} status
 * @returns {ProjectStatus}
 */
export function toStatusJson({ generatedAt, rootDir, hostedSync, ...rest }) {
  return { generatedAt, rootDir, hostedSync, ...rest };
}

/** @param {Needing<Core.InitOptions, 'name' | 'mode' | 'repos'>} options */
export async function initializeProjectMemory(options) {
  return withScan(await run('initializeProjectMemory', [given(options)]));
}

/** @param {Partial<Core.SyncOptions>} [options] */
export async function syncAgentInstructionFiles(options) {
  return run('syncAgentInstructionFiles', [given(options)]);
}

export function getSupportedAgentFormats() {
  return [...constants.agentFormats];
}

/** @param {Partial<Core.RefreshOptions>} [options] */
export async function refreshWorkflow(options) {
  return run('refreshWorkflow', [given(options)]);
}

/** @param {Needing<Core.StartOptions, 'sessionId' | 'workingOn'>} options */
export async function startProjectSession(options) {
  return laneResult(await run('startProjectSession', [given(options)]));
}

/** @param {Core.ResumeOptions} [options] */
export async function continueProjectSession(options) {
  return laneResult(await run('continueProjectSession', [given(options)]));
}

/** @param {Needing<Core.SwitchOptions, 'sessionId'>} options */
export async function switchProjectSession(options) {
  return laneResult(await run('switchProjectSession', [given(options)]));
}

/** @param {Needing<Core.CloseOptions, 'title' | 'completed' | 'nextSteps' | 'documentMaintenance'>} options */
export async function closeProjectSession(options) {
  return laneResult(await run('closeProjectSession', [given(options)]));
}

/**
 * The docs that a lane's changes touch, and what has changed around the lane. It writes nothing.
 * @param {Partial<Core.DocsUpdateOptions>} [options]
 */
export async function planDocsUpdate(options) {
  return run('planDocsUpdate', [given(options)]);
}

/** @param {DocsUpdatePlan} plan */
export function renderDocsUpdatePlan(plan) {
  return runSync('renderDocsUpdatePlan', [plan]);
}

/**
 * Any mode of `docs-review`.
 * @param {Partial<Core.DocsReviewOptions>} [options]
 * @param {Environment} [environment]
 */
export async function preflightDocsReview(options, environment = {}) {
  const terminal = { canAsk: canAsk(environment), showsProgress: false };
  return run('preflightDocsReview', [given({ cwd: environment.cwd, ...options }), terminal], environment);
}

/** @param {Core.Location} [options] */
export async function listProjectSessions(options) {
  return run('listProjectSessions', [given(options)]);
}

/** @param {Core.LaneInventory} inventory */
export function renderLaneInventoryLines(inventory) {
  return runSync('renderLaneInventoryLines', [given(inventory)]);
}

/**
 * @param {Core.RawScanResult} scan
 * @returns {ScanResult}
 */
function withProject(scan) {
  const project = scan.documents.find(({ kind }) => kind === 'project');
  return /** @type {ScanResult} */ ({ ...scan, project });
}

/**
 * @template {Core.RawPreparedManifest} Prepared
 * @param {Prepared} prepared
 * @returns {Omit<Prepared, 'scanResult'> & {scanResult: ScanResult}}
 */
function withScan(prepared) {
  return { ...prepared, scanResult: withProject(prepared.scanResult) };
}

/**
 * @template Report
 * @param {Core.RawLaneOutcome<Report>} outcome
 * @returns {LaneResult<Report>}
 */
function laneResult(outcome) {
  return { ...outcome, manifest: outcome.manifest && withScan(outcome.manifest) };
}
