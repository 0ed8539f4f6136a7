import assert from 'node:assert/strict';
import { cpSync, existsSync, renameSync } from 'node:fs';
import { test } from 'node:test';
import { CLOSE, count, entry } from './support/memory.js';
import { Project } from './support/project.js';

const LANE = '.compass/sessions/active/auth';
const CURRENT = '.compass/state/current-session.md';
const lanes = (project) => project.json('list-sessions').lanes;

for (const command of [CLOSE, 'close-session --abandon']) {
  test(`${command.slice(0, 23)} archives all that the lane held, and says where`, () => {
    const project = Project.demo();
    project.start();
    project.edit(`${LANE}/wip.md`, (text) => `${text}- A blocker.\n`);
    project.write(`${LANE}/notes/plan.md`, 'The plan.\n');
    const { stdout } = project.ok(command);
    const [archive] = /\S*state\/closed-lanes\/\S*/.exec(stdout);
    assert.match(project.read(`${archive}/wip.md`), /A blocker/);
    assert.equal(project.read(`${archive}/notes/plan.md`), 'The plan.\n');
    assert.ok(!project.has(LANE));
    assert.equal(project.has('.compass/sessions/2026-03-04-1-login.md'), command === CLOSE);
  });
}

test('a lane keeps its blockers and next step across a switch', () => {
  const project = Project.demo();
  project.start('auth', '--blockers', 'No keys', '--next-session-should', 'Ask ops');
  project.start('billing');
  assert.doesNotMatch(project.read(CURRENT), /No keys/);
  project.ok('switch-session auth');
  assert.match(project.read(CURRENT), /Blockers: No keys\nNext session should: Ask ops\n/);
});

test('typed text never becomes the structure of a lane file or a note', async () => {
  const project = Project.demo();
  const summary = 'A\n## Steps\n```\nB $& $1 `c`';
  project.start('auth', '--working-on', summary);
  assert.equal(lanes(project)[0].workingOn, summary);
  project.ok('continue-session');
  assert.match(lanes(project)[0].lastLogEntry, /^- Resumed/);
  const note = project.close('--completed', 'x\n## Models used\ny');
  assert.match(note, /Steps.*B \$& \$1 `c`\n\n## Completed/s);
  assert.equal(note.match(/^## /gm).length, 7);
  assert.deepEqual((await project.scan()).warnings, []);
});

test('a note lists the decisions of its own lane only', () => {
  const project = Project.demo();
  project.start('auth');
  project.start('billing');
  project.append('Ours', '--session', 'auth');
  project.append('Theirs', '--session', 'billing');
  assert.match(project.close('--session', 'auth'), /## Decisions made\n- D-002 — Ours\n\n/);
});

test('claims overlap without --repo when there is one repo', () => {
  const project = Project.demo();
  project.start('auth', '--claim', 'src/auth');
  assert.match(project.start('login', '--claim', './src/auth/a.ts').stderr, /overlaps "auth" on .*src\/auth/);
  assert.doesNotMatch(project.start('authors', '--claim', 'src/authors').stderr, /overlaps/);
});

test('git sees no lane file, and no lane changes a committed file but for its note', () => {
  const project = Project.demo('--with-agents');
  project.ok('sync-agents');
  project.git('init');
  project.git('add --all');
  project.git('commit --message Start');
  project.start('auth', '--repo', 'app');
  assert.match(project.read(`${LANE}/session.yaml`), new RegExp(`app: "${project.git('rev-parse HEAD')}"`));
  project.ok('continue-session');
  assert.equal(project.git('status --porcelain'), '');
  project.close();
  assert.equal(project.git('status --porcelain'), '?? .compass/sessions/2026-03-04-1-login.md');
});

test('a root that did not ignore its lanes does once one is opened', () => {
  const project = Project.demo();
  project.write('.compass/.gitignore', 'state/');
  project.start();
  assert.equal(project.read('.compass/.gitignore'), 'state/\nsessions/active/\n');
});

test('dot names are no lanes, and wip.md may be titled in any way', () => {
  const project = Project.demo();
  project.start();
  project.write('.compass/sessions/active/.idea/workspace.xml', '');
  project.edit(`${LANE}/wip.md`, (text) => `\ufeff${text.replace(/^.*/, '# My notes')}`);
  assert.equal(lanes(project).length, 1);
  assert.match(project.close(), /^# Session — 2026-03-04-1 — Login\n/);
});

test('any title gives a note a usable name', () => {
  const project = Project.demo();
  const names = ['Sửa lỗi', '修复登录', '???', 'long '.repeat(60)].map((title) => {
    project.start();
    return project.json(CLOSE, '--title', title).sessionRelativePath.replace('sessions/2026-03-04-', '');
  });
  assert.deepEqual(names, [
    '1-sua-loi.md',
    '2-xiu-fu-deng-lu.md',
    '3-auth.md',
    `4-${'long-'.repeat(15)}long.md`,
  ]);
});

test('two projects get different ports, and a closed lane gives its own back', () => {
  const first = Project.demo();
  const second = Project.demo().with({ env: { TMPDIR: first.home } });
  const open = (project, id) => project.json('start-session --working-on A --id', id).runtime;
  const { port, tmpDir } = open(first, 'auth');
  assert.deepEqual([port, open(second, 'auth').port], [3100, 3101]);
  assert.ok(existsSync(tmpDir));
  first.close();
  assert.ok(!existsSync(tmpDir));
  assert.equal(open(second, 'other').port, 3100);
});

test('a copy of a project touches nothing of the original, and a moved one goes on', () => {
  const project = Project.demo();
  const { tmpDir } = project.json('start-session --id auth --working-on A').runtime;
  cpSync(project.dir, project.path('../copy'), { recursive: true });
  const before = project.snapshot();
  const copy = project.with({ cwd: '../copy' });
  copy.append('In the copy');
  copy.close();
  assert.deepEqual(project.snapshot(), before);
  assert.ok(existsSync(tmpDir));

  renameSync(project.dir, project.path('../moved'));
  const moved = project.with({ cwd: '../moved' });
  assert.notEqual(moved.json('continue-session').runtime.tmpDir, tmpDir);
  assert.match(moved.close(), /^# Session/);
});

test('a Current session block that CLAUDE.md already has is kept up to date, as one block', () => {
  const project = Project.demo();
  const fields = 'Date: x\nWorking on: x\nLast thing completed: x\nBlockers: x\nNext session should: x';
  project.edit('CLAUDE.md', (text) => `## Current session\n\n\`\`\`\n${fields}\n\`\`\`\n\n${text}`);
  project.start('auth', '--working-on', 'Fix\n```\ncode\n```');
  project.start('billing');
  const text = project.read('CLAUDE.md');
  assert.equal(count(text, 'Working on:'), 1);
  assert.equal(text.match(/^```/gm).length, 2);
  assert.match(text, /^Working on: Login \[billing\]$/m);
});

test('what someone typed into that block is kept, in the lane and as a copy', () => {
  const project = Project.demo();
  project.start();
  project.edit('CLAUDE.md', (text) => `${project.read(CURRENT)}\n${text}`);
  assert.doesNotMatch(project.ok('continue-session').stdout, /backups/);
  project.edit('CLAUDE.md', (text) =>
    text.replace(/Blockers:.*/, 'Blockers:\n- One\n- Two').replace('Working on: Login', 'Working on: Mine'),
  );
  const typed = project.read('CLAUDE.md');
  const { stdout } = project.ok('continue-session');
  assert.match(project.read('CLAUDE.md'), /^Blockers: - One - Two$/m);
  assert.equal(project.read(/\S*backups\/CLAUDE\.md\S*/.exec(stdout)[0]), typed);
});

test('a note follows the lane’s decision when a merge takes its number', () => {
  const project = Project.demo();
  project.start();
  project.append('Ours');
  project.write('.compass/decisions/pulled.md', entry('002', 'Theirs'));
  project.refuses(/D-002 is already used.*next-decision-id/s, CLOSE);
  project.refuses(/D-002 is already used.*next-decision-id/s, 'refresh-decision-index');
  project.edit('.compass/decisions/core.md', (text) => text.replace('D-002', 'D-003'));
  assert.match(project.close('--decision', 'Unlike D-003, Z'), /made\n- Unlike D-003, Z\n- D-003 — Ours\n\n/);
});

test('a scope overlaps however it is spelled, and a claim in no repo is named', () => {
  const project = new Project();
  project.ok('init --name A --mode local-only --repo-local api=api --repo-local web=web');
  project.start(
    'first',
    ...'--claim api:src --feature auth --architecture-doc a/x.md --decision-domain auth'.split(' '),
  );
  const spellings = [
    ['--claim', 'api/src/a.ts'],
    ['--claim', project.path('api/src')],
    ['--feature', 'Auth'],
    ['--architecture-doc', '.compass/architecture/a/x.md'],
    ['--decision-domain', 'decisions/auth.md'],
  ];
  for (const [index, flag] of spellings.entries()) {
    assert.match(project.start(`lane-${index}`, ...flag).stderr, /overlaps "first"/, flag.join(' '));
  }
  const { stderr } = project.start('last', '--claim', 'src', '--claim', 'nosuch:a', '--claim', 'web/src');
  assert.deepEqual(stderr.match(/overlaps|claim \S+ is in no repo/g), [
    'claim src is in no repo',
    'claim nosuch:a is in no repo',
  ]);
  project.refuses(/no lane was named.*- first/s, 'switch-session');
});
