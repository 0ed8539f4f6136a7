// The brief and search, which share one ranking.

import { constants } from './lib/constants.js';
import { run, runSync } from './lib/driver.cjs';
import { given } from './lib/options.js';

/**
 * @import * as Core from './lib/operations.cjs'
 * @typedef {Core.SessionBrief} SessionBrief
 * @typedef {Core.BriefUnit} BriefUnit
 * @typedef {Core.SearchHit} SearchHit
 */

export const BRIEF_CONTRACT_VERSION = constants.briefContractVersion;
export const BRIEF_DEFAULT_BUDGET = constants.briefDefaultBudget;
export const BRIEF_MIN_BUDGET = constants.briefMinBudget;
export const BRIEF_RESERVE_TOKENS = constants.briefReserveTokens;
export const BRIEF_FOLLOW_UP_CAP = constants.briefFollowUpCap;
export const BRIEF_STATUSES = Object.freeze(constants.briefStatuses);
export const BRIEF_OVERVIEW_PATH = constants.overviewPath;

/**
 * What a task should read first. Writes nothing, and works whether or not the brief is enabled.
 * @param {Partial<Core.BriefOptions> & {rootDir: string}} options
 */
export async function buildSessionBrief(options) {
  return run('buildSessionBrief', [given(options)]);
}

/** @param {SessionBrief} result */
export function renderBrief(result) {
  return runSync('renderBrief', [result]);
}

/** @param {string} text */
export function estimateBriefTokens(text) {
  return runSync('estimateBriefTokens', [String(text ?? '')]);
}

/**
 * The root and the lane that `vibecompass brief` would use.
 * @param {Core.BriefRequestOptions} [options]
 */
export async function resolveBriefRequest(options) {
  return run('resolveBriefRequest', [given(options)]);
}

/**
 * Never throws: what is wrong is listed in `problems`.
 * @param {string} rootDir
 */
export async function readBriefSettingsForRoot(rootDir) {
  return run('readBriefSettingsForRoot', [rootDir]);
}

/** @param {Core.SearchOptions} options */
export async function searchProjectMemory(options) {
  return run('searchProjectMemory', [given(options)]);
}
