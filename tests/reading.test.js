// What the scan and the read model make of files as people write them.

import assert from 'node:assert/strict';
import { rmSync, symlinkSync, truncateSync } from 'node:fs';
import { test } from 'node:test';
import { codes, crlf, doc, entry, utf16 } from './support/memory.js';
import { ours } from './support/packages.js';
import { Project } from './support/project.js';

const api = await ours.api();
const DOC = '.compass/architecture/a/login.md';
const CONFIG = '.compass/project.yaml';
const login = (model) => model.features.find(({ feature }) => feature === 'Login').components[0];

test('hashes match the published vectors', async () => {
  const project = new Project();
  project.write(CONFIG, 'format_version: 1\nname: X\nmode: local-only\nrepos:\n  - id: app\n    path: .\n');
  assert.equal((await project.model()).project.local_root_revision, 'loc_93d74c7628054a029d67c40b');
  for (const name of ['a-b.md', 'a/b.md', 'B.md']) {
    project.write(
      `.compass/architecture/${name}`,
      '---\ndomain: D\nfeature: F\ncomponent: C\nstatus: Complete\n---\n',
    );
  }
  const { local_root_revision, warning_count } = (await project.model()).project;
  assert.deepEqual([local_root_revision, warning_count], ['loc_0c3e9569d461a98835403725', 24]);
});

test('line ends, a BOM and UTF-16 change nothing that is read, and bytes that are not text are named', async () => {
  const project = Project.demo();
  project.start();
  project.close();
  const meaning = async () => {
    const { features, decisions, sessions, project: about } = await project.model();
    return { features, decisions, sessions, name: about.name, repos: about.repos };
  };
  const [expected, { documents }] = [await meaning(), await project.scan()];
  const forms = [
    crlf,
    utf16,
    (text) => `\ufeff${text}`,
    (text) => text.trimEnd(),
    (text) => text.replaceAll('\n', '\r'),
  ];
  for (const form of forms) {
    for (const { path, content } of documents) project.write(`.compass/${path}`, form(content));
    assert.deepEqual(await meaning(), expected);
  }
  project.write(DOC, Buffer.from(doc({ details: 'Café' }), 'latin1'));
  assert.match(project.ok('status').stdout, /login\.md: line 17: not valid UTF-8/);
});

test('YAML is read as YAML', async () => {
  const project = Project.demo();
  project.write(
    CONFIG,
    "---\nformat_version: 1\nname:\t'Bob''s' # draft\ndescription: >\n  Two\n  lines\nmode: local-only # for now\n" +
      'repos:\n- { id: app, path: . }\n',
  );
  const fields = {
    repo: null,
    repos: '[app]',
    component: '404',
    'last updated': 'x',
    'og.title': 'Issue #12',
  };
  project.write(DOC, doc(fields));
  const model = await project.model();
  assert.deepEqual([model.project.name, model.project.description.trim()], ["Bob's", 'Two lines']);
  assert.deepEqual([login(model).component, login(model).repo_ids], ['404', ['app']]);

  project.write(DOC, doc({ component: 'Auth (Split: Core) #12' }));
  assert.equal(login(await project.model()).component, 'Auth (Split: Core) #12');
});

test('a broken project.yaml is one error, with its line', async () => {
  const project = Project.demo();
  project.edit(CONFIG, (text) => text.replace('mode:', '  mode:'));
  const { errors } = await project.scan();
  assert.deepEqual(codes(errors), ['project-parse-failed']);
  await assert.rejects(project.model(), /project\.yaml.*line 3/s);
  project.refuses(/project\.yaml.*line 3/, 'start-session --id auth --working-on A');
});

test('a bad file is named and skipped, and the rest is served', async () => {
  const project = Project.demo();
  const bad = {
    'architecture/notes.md': 'No frontmatter.\n',
    'architecture/yaml.md': doc({ repos: '\n  - a\n b' }),
    'decisions/title.md': '# Only a title\n',
    'sessions/notes.md': 'Thoughts.\n',
  };
  for (const [path, text] of Object.entries(bad)) project.write(`.compass/${path}`, text);
  project.edit(
    '.compass/decisions/core.md',
    (text) => `${text}\n### D-002 — No fields\n\n${entry('003', 'C')}`,
  );
  const model = await project.model();
  assert.equal(login(model).description, 'What.');
  assert.deepEqual(
    model.decisions.map(({ decision_id }) => decision_id),
    [3, 1],
  );
  const skipped = new Set(model.skipped.map(({ path }) => path));
  assert.deepEqual(skipped, new Set([...Object.keys(bad), 'decisions/core.md']));
  project.ok('sync-agents');
  project.ok('refresh-workflow --apply');
  assert.match(project.start().stderr, /sessions\/notes\.md/);
  project.close();
});

test('conflict markers are reported with their line', async () => {
  const project = Project.demo();
  project.write(DOC, doc({ details: '<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> other' }));
  const { errors, warnings } = await project.scan();
  const [{ code, line }] = [...errors, ...warnings];
  assert.deepEqual([code, line], ['conflict-marker', 17]);
  assert.match(project.ok('status').stdout, /login\.md: line 17/);
});

test('a heading in a fence is no section', async () => {
  const project = Project.demo();
  project.write(DOC, doc({ details: '```md\n## Description\nAn example.\n```' }));
  const { description, details } = login(await project.model());
  assert.deepEqual([description, details], ['What.', '```md\n## Description\nAn example.\n```']);
});

test('involved files are read in every usual form, and found under every spelling', async () => {
  const project = Project.demo();
  const files =
    '1. a.ts\n- [b](b.ts)\n- c.ts - parser\n- `d.ts`, `e.ts`\n+ `f.ts:10`\n- `./src/lib/`\n- None yet';
  project.write(DOC, doc({ files }).replace('Involved files', 'Involved Files'));
  const model = await project.model();
  const expected = ['a.ts', 'b.ts', 'c.ts', 'd.ts', 'e.ts', 'f.ts', 'src/lib/'].map((path) => `app:${path}`);
  assert.deepEqual(login(model).involved_files, expected);
  const owners = (path) => api.getFileContext(model, path).owners.map(({ component }) => component);
  for (const path of [
    'app:a.ts',
    './a.ts',
    project.path('a.ts'),
    'src\\lib\\deep\\x.ts',
    'src/lib',
    'f.ts:10',
  ]) {
    assert.deepEqual(owners(path), ['Form'], path);
  }
  for (const path of ['src/library.ts', 'src/a.ts', 'other:a.ts', '/a.ts'])
    assert.deepEqual(owners(path), [], path);
});

test('distinct names get distinct feature keys', async () => {
  const project = Project.demo();
  const names = [
    ['认证', '登录'],
    ['支付', '退款'],
    ['Lang', 'C++'],
    ['Lang', 'C#'],
  ];
  for (const [index, [domain, feature]] of names.entries()) {
    project.write(`.compass/architecture/${index}.md`, doc({ domain, feature }));
  }
  const model = await project.model();
  const keys = names.map(
    ([domain, feature]) => api.getFeatureContext(model, { domain, feature }).feature.feature_key,
  );
  assert.equal(new Set(keys).size, 4);
  assert.equal(api.getFeatureContext(model, 'auth--login').feature.component_count, 1);
});

test('an overview with only a status, and a status named like a builtin, load', async () => {
  const project = Project.demo();
  project.write('.compass/architecture/overview/project-shape.md', '---\nstatus: Complete\n---\n');
  project.write(DOC, doc({ status: 'constructor' }));
  const { feature } = api.getFeatureContext(await project.model(), 'auth--login');
  assert.deepEqual(Object.entries(feature.component_status_counts), [['constructor', 1]]);
});

test('linked and upper-case files are read, an editor’s are not, and a stray heading is named', async () => {
  const project = Project.demo();
  project.write('docs/linked.md', doc({ feature: 'Linked' }));
  symlinkSync('../../docs/linked.md', project.path('.compass/architecture/linked.md'));
  project.write('.compass/architecture/Loud.MD', doc({ feature: 'Loud' }));
  for (const name of ['README.MD', '.a.md.swp', 'a.md~', 'a.md.orig', '._a.md'])
    project.write(`.compass/architecture/${name}`, 'x');
  project.edit('.compass/decisions/core.md', (text) => `${text}\n## D-002 — Too high\n`);
  const { features, skipped } = await project.model();
  assert.deepEqual(
    features.map(({ feature }) => feature),
    ['Linked', 'Login', 'Loud', 'Overview'],
  );
  assert.deepEqual(skipped, []);
  assert.match(project.ok('status').stdout, /core\.md: line 8: .*D-002/);
});

test('a deleted, damaged or outdated cache changes no answer', async () => {
  const project = Project.demo();
  project.start();
  project.ok('continue-session');
  const report = () => project.json('status').projectMemory;
  const expected = report();
  for (const name of project.list('.compass/state/cache'))
    truncateSync(project.path(`.compass/state/cache/${name}`), 40);
  assert.deepEqual(report(), expected);
  rmSync(project.path('.compass/state/cache'), { recursive: true });
  assert.deepEqual(report(), expected);
  project.ok('continue-session');
  project.edit(DOC, (text) => text.replace('Complete', 'Compleet'));
  assert.deepEqual(codes(report().warningSample), ['architecture-unknown-status']);
});

test('input past a limit is refused by name', async () => {
  const project = Project.demo();
  truncateSync(project.path(DOC), 17 << 20);
  project.write('.compass/architecture/deep.md', doc({ x: `${'['.repeat(100_000)}${']'.repeat(100_000)}` }));
  const { errors } = await project.scan();
  assert.match(errors[0].message, /limit of 16 MB/);
  assert.match(errors[1].message, /64/);
  project.refuses(/limit of 16 MB/, 'append-decision --target core.md --entry /dev/zero');
});

// At this size a quadratic pass would take hours, so ending at all is the proof.
test('long runs of anything are read in linear time', () => {
  const project = Project.demo();
  const runs = [
    '\n',
    ' ',
    '`',
    '` ',
    '[',
    '[a](',
    '<!--',
    '> ',
    '- ',
    '*a',
    '\\',
    '**Decision:**',
    '{"a":1},',
  ];
  for (const [index, piece] of runs.entries()) {
    const run = piece.repeat(1_000_000 / piece.length);
    project.write(`.compass/architecture/${index}.md`, doc({ details: `\`x${run}`, files: `- a${run}b` }));
    project.write(`.compass/decisions/${index}.md`, `${entry(100 + index, 'A')}${run}`);
  }
  assert.equal(project.json('status').projectMemory.architectureDocCount, runs.length + 2);
});
