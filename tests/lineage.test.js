import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { ours } from './support/packages.js';
import { decision, PAYMENTS, shop } from './support/shop.js';

const api = await ours.api();
const sha = (text) => `sha256:${createHash('sha256').update(text).digest('hex')}`;

test('the read model holds every relation, with its evidence', async () => {
  const project = shop();
  const model = await project.model();
  const { relations, relation_counts, ...rest } = model.decision_lineage;
  assert.deepEqual(rest, {
    contract_version: 1,
    status: 'available',
    decision_count: 7,
    unavailable_sources: [],
    diagnostics: [],
  });
  assert.deepEqual(Object.keys(relation_counts), api.DECISION_RELATION_TYPES);
  assert.deepEqual(Object.values(relation_counts), [1, 0, 1, 1, 1, 0, 1]);
  const file = project.read('.compass/decisions/later.md');
  assert.deepEqual(
    Object.entries(relations[1]),
    Object.entries({
      relation: 'supersedes',
      source_kind: 'decision',
      source_path: 'decisions/later.md',
      source_decision_id: 5,
      source_section: 'D-005 — Shorter window',
      source_field: 'Decision',
      source_line: 3,
      source_hash: sha(file),
      section_hash: sha(file.split('\n\n')[0]),
      target_decision_id: 2,
      evidence: 'explicit',
      basis: 'prose',
      extent: 'unqualified',
      scope: null,
      cue: 'supersedes',
      excerpt: 'Supersedes D-002.',
      occurrences: 1,
      target_exists: true,
    }),
  );
  assert.deepEqual(api.getProjectContext(model).decision_lineage, {
    status: 'available',
    unavailable_sources: [],
  });
  assert.deepEqual(api.buildDecisionLineageModel((await project.scan()).documents), model.decision_lineage);
});

test('one decision has its successors, its note and its citations', async () => {
  const model = await shop().model();
  const successors = [
    { decision_id: 6, relations: ['amends'], via: [2, 5] },
    { decision_id: 5, relations: ['supersedes'], via: [2] },
  ];
  for (const id of [2, '2', 'D-002'])
    assert.deepEqual(api.getDecisionLineage(model, id).declared_successors, successors);
  assert.deepEqual(api.collectDeclaredSuccessors(model.decision_lineage.relations, 2), successors);
  for (const id of [0, -1, 1.5, 'x', null]) assert.equal(api.getDecisionLineage(model, id), null);

  const { title, incoming, declared_successors, made_in } = api.getDecisionLineage(model, 1);
  assert.deepEqual(
    [title, incoming.map(({ cue }) => cue), declared_successors, made_in],
    ['Charge cards through Stripe', ['modal:supersede'], [], ['sessions/2026-01-03-1-card-payments.md']],
  );
  assert.equal(api.getDecisionLineage(model, 3).cited_by[0].source_section, 'Details');
  assert.equal(api.getDecisionLineage(model, 99).exists, false);
});

test('a decision file that cannot be read makes lineage unavailable, never empty', async () => {
  const project = shop();
  project.write('.compass/decisions/blob.md', Buffer.from([0, 1, 2]));
  const model = await project.model();
  assert.equal(model.decisions.length, 7);
  const { lineage_status, unavailable_sources, declared_successors } = api.getDecisionLineage(model, 2);
  assert.deepEqual(
    [lineage_status, unavailable_sources[0].path, declared_successors],
    ['unavailable', 'decisions/blob.md', null],
  );
  const { diagnostics } = api.buildDecisionLineageModel([{ path: 'a.md', kind: 'decision', content: null }]);
  assert.deepEqual([diagnostics[0].code, diagnostics[0].line], ['lineage-extraction-failed', null]);
});

test('a second entry of one number lends the first no successor, and a missing one is named once', async () => {
  const project = shop();
  project.edit(
    PAYMENTS,
    (log) => log + decision(7, 'Twin', 'Supersedes D-004.') + decision(8, 'T', 'D-050, D-050.'),
  );
  const model = await project.model();
  assert.deepEqual(api.getDecisionLineage(model, 4).declared_successors, []);
  assert.deepEqual(
    model.decision_lineage.diagnostics.map(({ code }) => code),
    ['unresolved-decision-reference'],
  );
});

test('offsets are in UTF-16 units', () => {
  const text = `# 😀 é\n\n${decision(12, 'Café', 'See D-001–D-003 and D-7.')}---\n`;
  const [entry] = api.parseDecisionEntries(text);
  assert.equal(text.slice(entry.start, entry.end), entry.text);
  assert.match(entry.text, /^### D-012.*simple\.$/s);
  assert.deepEqual(
    entry.fields.map(({ name }) => name),
    ['Timestamp', 'Decision', 'Rationale'],
  );
  for (const field of entry.fields) assert.ok(text.startsWith(field.text, field.start));
  const { refs, malformed } = api.scanDecisionReferences(text);
  assert.deepEqual(
    [...refs, ...malformed].map(({ start, end }) => text.slice(start, end)),
    ['D-012', 'D-001', 'D-001–D-003', 'D-003', 'D-7'],
  );
});

test('show prints a decision under its successors', () => {
  const project = shop();
  const { stdout } = project.ok('show 2');
  assert.match(
    stdout,
    /^decisions\/payments.md:6\n.*\n- D-006 — Exception for gifts \(through D-005\)\n- D-005 .*\(supersedes D-002\)\n\n### D-002/,
  );
  assert.match(
    project.ok('show D-001').stdout,
    /unclear about D-001: This may supersede.*Made in:\n- sessions/s,
  );
  assert.equal(project.json('show D-005').outgoing[0].target_decision_id, 2);
  project.refuses(/D-099 is not in the decision log/, 'show D-099');
  project.refuses(/not a decision number/, 'show refunds');
});
