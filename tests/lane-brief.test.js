import assert from 'node:assert/strict';
import { cpSync, mkdirSync } from 'node:fs';
import { test } from 'node:test';
import { count } from './support/memory.js';
import { ours } from './support/packages.js';
import { ids, PAYMENTS, shop } from './support/shop.js';

const api = await ours.api();
const ENABLED = 'brief:\n  enabled: true\n';
const LANE = '.compass/sessions/active/work';
const FILE = `${LANE}/brief.md`;
const START = 'start-session --id work --date 2026-03-04 --working-on refunds --claim src/cart/a.ts';

test('the brief is off unless it is enabled, and --no-brief skips it', async () => {
  const [off, on] = [shop(), shop(ENABLED)];
  assert.doesNotMatch(off.ok(START).stdout, /Brief:/);
  assert.equal(on.json(START, '--no-brief').brief.state, 'off');
  assert.equal((await api.continueProjectSession({ rootDir: on.root, brief: false })).brief.state, 'off');
  assert.deepEqual([off.has(FILE), on.has(FILE)], [false, false]);
  assert.match(off.ok('brief --check').stdout, /^Brief: missing/);
  assert.equal(off.json('brief --write --budget 900').state, 'written');
  assert.match(off.ok('brief --check').stdout, /^Brief: current/);
});

test('opening a lane writes a header and then exactly the brief', () => {
  const project = shop(ENABLED);
  assert.equal(count(project.ok(START).stdout, 'Brief: written (complete)'), 1);
  const [, header, body] = project.read(FILE).split(/^---\n/m);
  assert.equal(body, project.ok('brief').stdout);
  const keys =
    'brief_format contract_version generated_at generated_by generation status budget source_root source_lane source_session destination_root destination_lane corpus_digest exclude lane_bindings repo_aliases inputs';
  assert.deepEqual(header.match(/^\w+(?=:)/gm), keys.split(' '));
  assert.match(header, /source_session: "2026-03-04-1".*"[0-9a-f]{16} decisions\/later\.md#D-005,D-006"/s);
});

test('resuming keeps a current brief, and rebuilds one whose inputs changed', () => {
  const project = shop(ENABLED);
  project.ok(START);
  const written = project.read(FILE);
  assert.equal(project.json('continue-session').brief.state, 'kept');
  assert.equal(project.read(FILE), written);

  const changes = [
    [
      /decisions\/payments\.md#D-002 changed/,
      () => project.edit(PAYMENTS, (log) => log.replace('delivery', 'dispatch')),
    ],
    [
      /handoff/,
      () => project.edit(`${LANE}/handoff.md`, (text) => text.replace('No review yet', 'Two faults')),
    ],
    [/cite other decisions/, () => project.write('src/cart/a.ts', '// D-004')],
    [/other open lanes/, () => project.start('other', '--claim', 'src/cart')],
    [/memory changed/, () => project.append('Newer', '--session', 'other')],
    [/header cannot be read/, () => project.write(FILE, 'mine')],
  ];
  for (const [reason, change] of changes) {
    change();
    assert.match(project.json('brief --check --session work').reasons.join(), reason);
    const { state, staleReasons } = project.json('continue-session work').brief;
    assert.equal(state, 'regenerated');
    assert.match(staleReasons.join(), reason);
    assert.equal(project.json('brief --check --session work').stale, false);
  }
  assert.match(
    project.read(FILE),
    /Review: Two faults.*`other`: Login — also claims `src\/cart`.*D-008 — Newer/s,
  );
  project.refuses(/2 lanes are open/, 'brief --task refunds');
});

test('the API infers no lane, and resolveBriefRequest finds the one that the command would', async () => {
  const project = shop();
  project.ok(START);
  const { rootDir, laneId, laneSource } = await api.resolveBriefRequest({ cwd: project.dir });
  assert.deepEqual([rootDir, laneId, laneSource], [project.root, 'work', 'single-lane']);
  assert.equal(ids((await api.buildSessionBrief({ rootDir, laneId })).units)[0], 'lane:work');
  assert.equal((await api.buildSessionBrief({ rootDir, task: 'refunds' })).inputs.lane_id, null);
  assert.match(
    (await api.buildSessionBrief({ rootDir, task: 'x', laneId: 'gone' })).retrieval_error,
    /no open lane/,
  );
});

test('a brief that fails never costs the lane', () => {
  const project = shop('brief:\n  enabled: yes please\n');
  assert.match(project.ok(START).stdout, /Brief: failed .*brief\.enabled/);
  assert.match(project.read(FILE), /generation: "failed".*INCOMPLETE/s);
  assert.equal(project.json('brief --check').stale, true);
  assert.equal(project.run('brief --write').status, 1);

  const blocked = shop(ENABLED);
  blocked.ok(START, '--no-brief');
  mkdirSync(blocked.path(`${FILE}/inner`), { recursive: true });
  assert.equal(blocked.json('continue-session').brief.state, 'failed');
});

test('another root is the source only if it has the same lane', () => {
  const project = shop('brief:\n  exclude: ["decisions/later.md"]\n');
  project.ok(START);
  cpSync(project.root, project.path('../source/.compass'), { recursive: true });
  const source = project.with({ cwd: '../source' });
  source.edit('../source/.compass/project.yaml', (text) => text.split('brief:')[0]);
  source.edit(`../source/${PAYMENTS}`, (log) => log.replace('delivery', 'dispatch'));

  const from = '--source-root ../source/.compass';
  assert.deepEqual(project.json(`brief --write ${from}`).source.repo_aliases, [
    { destination: 'app', source: 'app' },
  ]);
  assert.match(project.read(FILE), /# Check: .* --source-root .*after dispatch/s);
  assert.doesNotMatch(project.read(FILE), /two weeks/);
  assert.equal(project.json(`brief --check ${from}`).stale, false);
  assert.match(project.json('brief --check').reasons.join(), /another root/);

  source.edit(`../source/${LANE}/session.yaml`, (text) =>
    text.replace('session_number: 1', 'session_number: 2'),
  );
  const { status, stdout } = project.run(`brief --write --json ${from}`);
  assert.deepEqual([status, JSON.parse(stdout).state], [1, 'refused']);
  assert.doesNotMatch(project.read(FILE), /dispatch|budget:|lane_bindings/);
});
