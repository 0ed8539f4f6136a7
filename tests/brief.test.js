import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeRoot } from './support/make-root.js';
import { doc } from './support/memory.js';
import { ours } from './support/packages.js';
import { Project } from './support/project.js';
import { seeded, times } from './support/random.js';
import { decision, ids, PAYMENTS, rootWith, shop } from './support/shop.js';

const api = await ours.api();
const brief = (project, task, options) => api.buildSessionBrief({ rootDir: project.root, task, ...options });
const CART = 'doc:architecture/sales/cart.md';

test('a decision comes with its successors, and the command prints what the API builds', async () => {
  const project = shop();
  const before = project.snapshot();
  const { markdown, lane_source, cli_warnings, ...result } = project.json('brief --task', 'Speed up refunds');
  assert.deepEqual(result, await brief(project, 'Speed up refunds'));
  assert.deepEqual([result.status, lane_source, cli_warnings], ['complete', 'none', []]);
  assert.deepEqual(
    result.units[0].members.map(({ role, decision_id }) => `${role} ${decision_id}`),
    ['root 2', 'successor 6', 'successor 5'],
  );
  assert.equal(markdown, api.renderBrief(result));
  assert.equal(project.ok('brief --task', 'Speed up refunds').stdout, markdown);
  assert.match(
    markdown,
    /^# Session brief\n\n\*\*Status: complete\*\*.*> Use this brief as a starting point, not the whole context/s,
  );
  assert.match(markdown, /- D-006 — Exception for gifts \(amends D-005 in part: the deadline\)/);
  assert.deepEqual(project.snapshot(), before);
});

test('unclear wording is a follow-up, and the note that made a decision is shown', async () => {
  const { units, follow_ups } = await brief(shop(), 'Stripe Checkout');
  assert.deepEqual(ids(units), ['lineage:D-001', 'note:sessions/2026-01-03-1-card-payments.md']);
  assert.deepEqual(
    follow_ups.map(({ priority, decision_id }) => [priority, decision_id]),
    [['lineage', 7]],
  );
});

test('an absent topic is no match, but unknown words hide no strong one', async () => {
  const tiny = rootWith({
    'architecture/a.md': doc({ details: 'Hashed with bcrypt.' }),
    'decisions/a.md': decision(1, 'Round VAT', 'VAT is rounded up.'),
  });
  assert.deepEqual(ids((await brief(tiny, 'bcrypt')).units), ['doc:architecture/a.md']);
  assert.deepEqual(ids((await brief(tiny, 'VAT miscalculated for Norwegian wholesalers')).units), [
    'lineage:D-001',
  ]);
  for (const task of ['Add Kubernetes autoscaling', 'Review the details of billing'])
    assert.equal((await brief(tiny, task)).status, 'no-match');

  const absent = await brief(shop(), 'Translate satellite telemetry into JSON');
  assert.deepEqual([absent.status, absent.units, absent.selection.topic_absent], ['no-match', [], true]);
  assert.match(
    api.renderBrief(absent),
    /search for `json`, `translate`.*## Nearby memory \(shares task words only\)\n\n1\. .*D-003/s,
  );
});

test('files, features and comments find what the words do not', async () => {
  const project = shop();
  project.write('src/cart/total.ts', 'const label = "D-001";\n// Rounds as D-004 says.\n');
  for (const file of ['src/cart/total.ts', 'app:src/cart/total.ts:12', project.path('src/cart/total.ts')]) {
    const { units } = await brief(project, 'Zap', { files: [file] });
    assert.deepEqual(ids(units).slice(0, 2), ['lineage:D-004', CART], file);
    assert.ok(!ids(units).includes('lineage:D-001'));
    assert.deepEqual(
      [units[1].relations[0].basis, units[1].relations[0].input],
      ['involved-directory', file],
    );
  }
  assert.equal(
    project.with({ cwd: 'src/cart' }).json('brief --task Zap --files total.ts x.ts').units[0].id,
    'lineage:D-004',
  );
  assert.equal((await brief(project, 'Zap', { featureSlugs: ['CART'] })).units[0].id, CART);
  assert.equal(
    (await brief(project, 'Zap', { files: ['web:src/cart/a.ts'], repoAliases: { web: 'app' } })).units[0].id,
    CART,
  );
});

test('a doc is shown with the cross-cutting decisions that it cites, or not at all', async () => {
  const project = shop();
  const { units } = await brief(project, 'mergeGuestCart');
  assert.deepEqual(
    units.map(({ id, tier, companion_of }) => [id, tier, companion_of]),
    [
      [CART, 'ranked', undefined],
      ['lineage:D-003', 'mandatory', CART],
    ],
  );

  const amendments = times(14, (at) =>
    decision(10 + at, 'More', `Amends D-003. ${'Filler text. '.repeat(40)}`),
  );
  project.write('.compass/decisions/more.md', amendments.join(''));
  const [omitted] = (await brief(project, 'mergeGuestCart')).omitted;
  assert.deepEqual(
    [omitted.id, omitted.omitted_reason, omitted.companion_ids],
    [CART, 'companions-exceed-allowance', ['lineage:D-003']],
  );

  const named = await brief(project, 'Revisit D-003 and D-099', { budget: 800 });
  assert.deepEqual(
    [named.status, named.follow_ups[0].priority, named.follow_ups[0].decision_id],
    ['incomplete', 'required', 23],
  );
  assert.match(
    api.renderBrief(named),
    /^# Session brief\n\n\*\*INCOMPLETE — read these before planning:\*\*\n\n1\. .*has no D-099/s,
  );
});

test('whatever the task and the budget, the limit holds and no successor is missing', async () => {
  const project = new Project();
  makeRoot(project.dir, 'small', 11);
  const model = await project.model();
  const { between, pick } = seeded(5);
  const statuses = new Set();
  for (let run = 0; run < 60; run++) {
    const words = times(between(1, 3), () => pick(model.decisions).title);
    const named = times(pick([0, 0, 1, 9]), () => `D-0${between(10, 30)}`);
    const task = [...words, ...named, '😀\n# `x'.repeat(pick([0, 300]))].join(' ');
    const budget = pick([800, between(800, 2500), 1e6]);
    const result = await brief(project, task, {
      budget,
      files: times(pick([0, 30]), (at) => `${'long/'.repeat(90)}${at}`),
    });
    const markdown = api.renderBrief(result);
    assert.equal(result.budget.estimated_tokens, Math.ceil([...markdown].length / 4));
    assert.equal(result.budget.estimated_tokens, api.estimateBriefTokens(markdown));
    assert.ok(result.budget.estimated_tokens <= budget);
    assert.equal(markdown.match(/^# /gm).length, 1);
    const shown = result.units.flatMap(({ members = [] }) => members.map(({ decision_id }) => decision_id));
    for (const id of shown) {
      for (const next of api.getDecisionLineage(model, id).declared_successors)
        assert.ok(shown.includes(next.decision_id));
    }
    const tiers = result.omitted.map(({ tier }) => tier);
    assert.equal(
      result.status,
      tiers.includes('mandatory') ? 'incomplete' : tiers.length > 0 ? 'partial' : 'complete',
    );
    statuses.add(result.status);
  }
  assert.equal(statuses.size, 3);
});

test('while a decision is skipped the brief is incomplete, and the rest is served', async () => {
  const project = shop();
  project.edit(PAYMENTS, (log) => `${log}### D-009 — Undated\n**Decision:** Supersedes D-004.\n`);
  const { status, units, follow_ups } = await brief(project, 'Round tax');
  assert.deepEqual(
    [status, units[0].members.length, follow_ups[0].path],
    ['incomplete', 2, 'decisions/payments.md'],
  );
});

test('settings are read as they are, and a mistake in them fails closed', async () => {
  const good = shop('brief:\n  enabled: true\n  exclude: [" a/** ", "a/**"]\n');
  assert.deepEqual(await api.readBriefSettingsForRoot(good.root), {
    enabled: true,
    enabledDeclared: true,
    exclude: ['a/**'],
    problems: [],
    repos: [{ id: 'app', path: '.' }],
  });
  assert.equal((await api.readBriefSettingsForRoot(good.path('nowhere'))).problems.length, 1);
  const { status, retrieval_error, units, source } = await brief(
    shop('brief:\n  exclude: ["../x"]\n'),
    'refunds',
  );
  assert.deepEqual([status, units, source.corpus_digest], ['incomplete', [], null]);
  assert.match(retrieval_error, /brief\.exclude/);
  assert.equal((await brief(good, 'refunds', { exclude: ['**/payments.md'] })).status, 'no-match');
});

test('bad options are refused', async () => {
  const project = shop();
  for (const options of [
    { budget: 799 },
    { budget: 900.5 },
    { budget: Number.NaN },
    { budget: '900' },
    { exclude: ['a**b'] },
  ]) {
    await assert.rejects(brief(project, 'x', options), RangeError);
  }
  await assert.rejects(api.buildSessionBrief({ task: 'x' }), /rootDir/);
  await assert.rejects(brief(project, ' '), /needs a task/);
  await assert.rejects(brief(project, 'x', { laneId: '../x' }), /not a lane id/);
  project.write('.compass/decisions/many.md', times(501, (at) => decision(100 + at, 'T', 'D')).join(''));
  await assert.rejects(
    brief(project, times(501, (at) => `D-${100 + at}`).join(' ')),
    /limit of 500 decisions/,
  );
  await assert.rejects(brief(project, 'word '.repeat(1 << 18)), /limit of 1 MB/);
  project.refuses(/cannot start with --/, 'brief --task --json');
  project.refuses(/digits/, 'brief --task x --budget 1e3');
  project.refuses(/cannot be used with/, 'brief --write --task x');
  project.refuses(/cannot be used with/, 'brief --check --budget 900');
  project.refuses(/no lane is open/, 'brief --write');
  project.refuses(/goes with --write or --check/, 'brief --task x --source-root x');
});
