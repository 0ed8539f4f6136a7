// How decisions relate to each other, and to the docs and notes that name them.

import { runSync } from './lib/driver.cjs';
import { DECLARED_LINEAGE_RELATIONS } from './lib/text-constants.js';

/**
 * @import * as Core from './lib/operations.cjs'
 * @import { ReadModel } from './index.js'
 * @typedef {Core.Relation} Relation
 * @typedef {Core.LineageModel} LineageModel
 * @typedef {import('./lib/text-api.js').SourceText} SourceText
 */

/** @type {Record<keyof Core.LineageOfDecision, null>} */
const UNAVAILABLE = {
  outgoing: null,
  incoming: null,
  declared_successors: null,
  made_in: null,
  cited_by: null,
  cited_by_total: null,
};

/**
 * Null unless `id` is a decision number.
 * @param {ReadModel} model
 * @param {number | string} id `12`, `"12"` or `"D-012"`.
 * @param {{citationLimit?: number}} [options] From 1 to 500; 50 by default.
 */
export function getDecisionLineage(model, id, { citationLimit } = {}) {
  const number = toNumber(id);
  if (number === null) return null;
  const { status, relations, unavailable_sources } = model.decision_lineage;
  const decision = model.decisions.find(({ decision_id }) => decision_id === number);
  const own = relations?.filter(
    (row) => row.target_decision_id === number || row.source_decision_id === number,
  );
  const limit = Number.isFinite(citationLimit) ? Number(citationLimit) : null;
  return {
    freshness: model.freshness,
    decision_id: number,
    exists: decision !== undefined,
    title: decision?.title ?? null,
    path: decision?.path ?? null,
    lineage_status: status,
    unavailable_sources,
    ...(relations && own
      ? runSync('decisionLineage', [own, toEdges(relations), number, limit])
      : UNAVAILABLE),
  };
}

/**
 * The decisions that declare that they supersede or amend this one, directly or not, newest first.
 * @param {readonly Core.LineageEdge[]} relations
 * @param {number | string} id
 */
export function collectDeclaredSuccessors(relations, id) {
  return runSync('collectDeclaredSuccessors', [toEdges(relations), toNumber(id) ?? 0]);
}

/** @param {readonly Core.LineageSource[]} documents */
export function buildDecisionLineageModel(documents) {
  return runSync('buildDecisionLineageModel', [
    documents.map(({ path, kind, content }) => ({ path, kind, content })),
  ]);
}

/** @param {unknown} id */
function toNumber(id) {
  const number = typeof id === 'string' ? Number(/^(?:D-)?(\d+)$/i.exec(id.trim())?.[1]) : id;
  return typeof number === 'number' && Number.isSafeInteger(number) && number > 0 ? number : null;
}

/**
 * Only what can lead to a successor crosses to the core.
 * @param {readonly Core.LineageEdge[]} relations
 */
function toEdges(relations) {
  return relations
    .filter(({ relation }) => DECLARED_LINEAGE_RELATIONS.includes(relation))
    .map(({ relation, source_decision_id, target_decision_id }) => ({
      relation,
      source_decision_id,
      target_decision_id,
    }));
}
