// The validators, for browsers. The engine is inside a script, so no bundler has a file to lose.

import { newGlue, packed } from './dist/browser/engine.js';
import { textApi } from './lib/text-api.js';

export * from './lib/text-constants.js';

/**
 * @import * as Core from './lib/operations.cjs'
 * @typedef {Core.ReviewVerdict} ReviewVerdict
 * @typedef {Core.ReviewProblem} ReviewProblem
 * @typedef {Core.Finding} Finding
 */

/** @type {Promise<void> | undefined} */
let loading;
/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {ReturnType<typeof newGlue> | undefined} */
let engine;

/** Loads the engine, once. After that every other function is synchronous. */
export function init() {
  loading ??= load();
  return loading;
}

async function load() {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  compiled = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** @type {import('./lib/text-api.js').Run} */
function run(operation, input) {
  if (!compiled) throw new Error(`await init() before calling ${operation}`);
  const json = JSON.stringify(input, (_, value) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  );
  try {
    if (!engine) {
      engine = newGlue();
      engine.initSync({ module: compiled });
    }
    return JSON.parse(engine.call(operation, json)).Ok;
  } catch (error) {
    if (typeof error === 'string') throw Object.assign(new Error(error), { code: 'invalid-input' });
    // After a trap, an instance's memory cannot be trusted.
    engine = undefined;
    throw error;
  }
}

export const {
  validateDocsReviewOutput,
  validateMemoryFiles,
  detectChangelogShapedLines,
  extractArchitectureDocCitations,
  extractDecisionFileRelations,
  extractSessionNoteRelations,
  parseDecisionEntries,
  scanDecisionReferences,
} = textApi(run);
