// The validators, for browsers. The engine is inside a script, so no bundler has a file to lose.

import { newGlue, unpack } from './dist/browser/engine.js';
import { textApi } from './lib/text-api.js';

export * from './lib/text-constants.js';

/**
 * @import * as Core from './lib/operations.cjs'
 * @typedef {Core.ReviewVerdict} ReviewVerdict
 * @typedef {Core.ReviewProblem} ReviewProblem
 * @typedef {Core.Finding} Finding
 */

/** @type {WebAssembly.Module | undefined} */
let compiled;
/** @type {ReturnType<typeof newGlue> | undefined} */
let engine;

/** Compiles the engine in the background. Without this, the first call does it and takes longer. */
export async function init() {
  compiled ??= await WebAssembly.compile(unpack());
}

/** @type {import('./lib/text-api.js').Run} */
function run(operation, input) {
  compiled ??= new WebAssembly.Module(unpack());
  let json = JSON.stringify(input);
  // Rust's strings cannot hold half a surrogate pair. Looking for one first saves a millisecond.
  if (json.includes('\\ud')) {
    json = JSON.stringify(input, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));
  }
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
