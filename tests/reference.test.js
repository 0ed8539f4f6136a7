// We and the reference read alike, and can share a root.

import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { makeRoot } from './support/make-root.js';
import { CLOSE, doc, entry } from './support/memory.js';
import { ours, reference } from './support/packages.js';
import { assertCovers, assertSameReading } from './support/parity.js';
import { Project } from './support/project.js';
import { seeded, times } from './support/random.js';

const [us, them] = [await ours.api(), await reference.api()];

function generated(size, seed) {
  const project = new Project();
  makeRoot(project.dir, size, seed);
  return project;
}

test('generated roots give the same scan, hashes and read model', async () => {
  for (const [size, seed] of [...times(5, (seed) => ['small', seed]), ['usual', 5]]) {
    assert.ok(await assertSameReading(generated(size, seed).root));
  }
});

test('so do roots with lines dropped at random', async () => {
  const { random } = seeded(7);
  for (let seed = 0; seed < 12; seed++) {
    const project = generated('small', seed);
    // Dropping a fence, a heading of an entry or a label's first line meets a fault that we mend.
    const isKept = (line) => random() > 0.04 || /^(```|### D-|---|\*\*Timestamp)/.test(line);
    for (const { path, kind, content } of (await project.scan()).documents) {
      if (kind !== 'project')
        project.write(`.compass/${path}`, content.split('\n').filter(isKept).join('\n'));
    }
    await assertSameReading(project.root);
    assert.ok((await project.scan()).warnings.length > 0);
  }
});

test('file names sort and hash alike in any script', async () => {
  const { mix } = seeded(3);
  const project = Project.demo();
  const pieces = [...'aAbBzZ019 _-,;!()@+~éÉäßøłçñ日本語аЯαΩ한ก😀', 'e\u0301', 'x/y'];
  for (const name of times(400, () => mix(pieces, 5)))
    project.write(`.compass/architecture/n${name}.md`, doc());
  const [scan, theirScan] = [await project.scan(), await them.scanProjectMemory(project.root)];
  const hash = (api, scan) => api.generateStateManifest(scan).canonical.manifest_hash;
  assert.equal(hash(us, scan), hash(them, theirScan));
});

test('the changelog detector agrees on random Markdown', () => {
  const { mix, pick, between } = seeded(11);
  const starts = [
    '',
    '',
    '',
    '## ',
    '### ',
    '#### ',
    '- ',
    '1. ',
    '2) ',
    '> ',
    '  ',
    '    ',
    '\t',
    '```',
    '~~~',
    '<!--',
    '\u00a0',
    '\ufeff',
  ];
  const words = [
    'Updated ',
    'fixes ',
    '2026-01-02',
    '2026-01-02:',
    ':',
    ' ',
    '`',
    '``',
    '\\',
    '<!--',
    '-->',
    'é',
    'x',
  ];
  const line = () => pick([() => '', () => 'Updated 2026-01-02:', () => mix(starts, 2) + mix(words, 5)])();
  let matches = 0;
  for (const body of times(5000, () => times(between(1, 8), line).join(pick(['\n', '\n', '\r\n'])))) {
    const found = us.detectChangelogShapedLines(body);
    assert.deepEqual(found, them.detectChangelogShapedLines(body), JSON.stringify(body));
    matches += found.length;
  }
  assert.ok(matches > 1000);
});

test('the reference reads back any text that we write into YAML', async () => {
  const { mix } = seeded(5);
  const { dir: cwd } = Project.demo();
  const pieces = [
    ...'a1 \t\n\r:#-"\'\\[]{}&*!|>%@`,?~é\u0085\u00a0\u2028\ufeff\x7f',
    'null',
    'true',
    ': ',
    ' #',
  ];
  const claims = [...new Set(times(500, () => mix(pieces, 6).trim()))].filter(Boolean);
  await us.startProjectSession({ cwd, sessionId: '123', workingOn: 'A', claims });
  const { current, lanes } = await them.listProjectSessions({ cwd });
  assert.deepEqual([current, lanes[0].claims], ['123', claims]);
  assert.deepEqual((await us.listProjectSessions({ cwd })).lanes[0].claims, claims);
});

test('results have the reference’s keys and values', async () => {
  const project = new Project();
  const cwd = project.dir;
  const documentMaintenance = {
    architectureDocs: 'updated',
    decisionLog: 'updated',
    sessionMaintenance: 'updated',
  };
  const repos = [{ id: 'app', remote: 'https://example.invalid/app.git' }];
  const steps = [
    [
      'startProjectSession',
      { sessionId: 'auth', workingOn: 'A', features: ['f'], claims: ['src'], repos: ['app'] },
    ],
    ['startProjectSession', { sessionId: 'billing', workingOn: 'B', decisionDomains: ['core.md'] }],
    ['listProjectSessions', {}],
    ['switchProjectSession', { sessionId: 'auth' }],
    [
      'closeProjectSession',
      { sessionId: 'auth', title: 'T', completed: ['C'], nextSteps: ['N'], documentMaintenance },
    ],
    ['inspectProjectCompatibility', { packageVersion: '0.12.0' }],
  ];
  // Prose is our own, and so are the hashes and lengths of files that hold it.
  const prose = [
    'warnings',
    'workflowGuidance',
    'content',
    'contentHash',
    'content_hash',
    'byteLength',
    'byte_length',
  ];
  const free = [
    ...prose,
    'manifest_hash',
    'local_root_revision',
    'observed_version',
    'packageObservedVersion',
  ];
  free.push('startedAt', 'started_at', 'port', 'agentFileSync');
  const results = async (api) => {
    const all = [];
    for (const [name, options] of steps) all.push(await api[name]({ cwd, ...options }));
    return all.map(({ docsUpdatePlan: _plan, worktreeCleanup: _worktrees, ...result }) => result);
  };
  await them.initializeProjectMemory({
    cwd,
    name: 'A',
    mode: 'local-only',
    repos,
    bootstrap: { claude: true },
  });
  cpSync(cwd, `${cwd}.start`, { recursive: true });
  const expected = await results(them);
  rmSync(cwd, { recursive: true });
  cpSync(`${cwd}.start`, cwd, { recursive: true });
  assertCovers(await results(us), expected, { free });
});

test('status reports the same facts', () => {
  const project = generated('small', 9);
  project.write('.compass/architecture/bad.md', doc({ status: 'Odd', repo: 'other' }));
  const theirs = project.with({ tool: reference });
  theirs.start();
  const free = ['compatibility', 'agentFiles', 'recommendations'];
  assertCovers(project.json('status'), theirs.json('status'), { free });
});

for (const [name, first, second] of [
  ['we', ours, reference],
  ['the reference', reference, ours],
]) {
  test(`both take turns on a root that ${name} made`, async () => {
    const project = new Project();
    const [a, b] = [first, second].map((tool) => project.with({ tool }));
    a.ok('init --name Demo --mode local-only --repo-local app=. --with-claude');
    project.write('.compass/decisions/core.md', entry('001', 'First'));
    a.start('auth');
    b.start('billing');
    for (const [index, turn] of [a, b, a, b].entries()) {
      project.write('entry.md', entry('NEXT', `Choice ${index}`));
      turn.ok('append-decision --target core.md --entry entry.md --session auth');
      turn.ok('switch-session', index % 2 ? 'auth' : 'billing');
      turn.ok('sync-agents');
    }
    project.ok('continue-session billing');
    project.ok('refresh-decision-index --group Rest');
    b.ok(CLOSE, '--session', 'auth');
    a.ok(CLOSE, '--session', 'billing');
    for (const turn of [a, b]) turn.ok('refresh-decision-index --check');
    assert.ok(await assertSameReading(project.root));
    const { decisions, sessions, manifest_state } = await them.loadProjectReadModel(project.root);
    assert.deepEqual([decisions.length, sessions.length, manifest_state.current], [5, 3, true]);
  });
}

test('20 mixed processes appending at once repeat no number and lose no entry', async () => {
  const project = Project.demo();
  await Promise.all(
    times(20, (index) => {
      project.write(`${index}.md`, entry('NEXT', `Choice ${index}`));
      const tool = index % 2 ? ours : reference;
      return project.with({ tool }).launch(`append-decision --target core.md --entry ${index}.md`);
    }),
  );
  const { decisions } = await project.model();
  assert.deepEqual(
    decisions.map(({ decision_id }) => decision_id),
    times(21, (index) => 21 - index),
  );
  assert.equal(new Set(decisions.map(({ title }) => title)).size, 21);
});
