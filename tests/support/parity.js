// Compares what we and the reference make of one root.

import assert from 'node:assert/strict';
import { ours, reference } from './packages.js';

/** Our wording is our own, and clocks move. */
const FREE_KEYS = new Set([
  'message',
  'errorMessage',
  'freshness',
  'generatedAt',
  'generated_at',
  'observed_at',
]);

/** Asserts that `actual` has all that `expected` has. We may add keys. */
export function assertCovers(actual, expected, { free = [], path = '' } = {}) {
  if (expected instanceof Map) {
    assert.ok(actual instanceof Map, `${path} is a Map`);
    assertCovers([...actual], [...expected], { free, path });
  } else if (expected === null || typeof expected !== 'object') {
    assert.equal(actual, expected, `${path}: ${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`);
  } else {
    assert.ok(actual !== null && typeof actual === 'object', `${path} is ${actual}`);
    if (Array.isArray(expected)) {
      assert.equal(
        actual.length,
        expected.length,
        `${path}: ${JSON.stringify([actual, expected]).slice(0, 2000)}`,
      );
    }
    for (const [key, value] of Object.entries(expected)) {
      assert.ok(key in actual, `${path}.${key} is missing`);
      if (!FREE_KEYS.has(key) && !free.includes(key))
        assertCovers(actual[key], value, { free, path: `${path}.${key}` });
    }
  }
}

/** The same scan and, where the reference can load them, the same manifest and read model. */
export async function assertSameReading(root) {
  const [us, them] = [await ours.api(), await reference.api()];
  const [scan, theirScan] = [await us.scanProjectMemory(root), await them.scanProjectMemory(root)];
  assertCovers(scan, theirScan, { path: 'scan' });
  if (theirScan.errors.length > 0) return false;

  const options = { packageVersion: '1.0.0' };
  assertCovers(us.generateStateManifest(scan, options), them.generateStateManifest(theirScan, options));
  const [model, theirModel] = [await us.loadProjectReadModel(root), await them.loadProjectReadModel(root)];
  // The reference keeps only the first line of a decision's field.
  const firstLine = (text) => text?.split('\n')[0].trim() ?? null;
  const decisions = model.decisions.map((entry) => ({
    ...entry,
    decision: firstLine(entry.decision),
    rationale: firstLine(entry.rationale),
  }));
  assertCovers({ ...model, decisions }, theirModel, { path: 'model' });
  return true;
}
