// The loop that a user runs each day, and how the command line behaves.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CLOSE, entry } from './support/memory.js';
import { Project } from './support/project.js';

test('from plain init to a closed session, with a root named each time', async () => {
  const project = new Project();
  project.ok('init --root .compass --mode local-primary --repo-local app=. --name', 'My Project');
  assert.deepEqual(project.list('.'), ['.compass']);
  assert.match(project.read('.compass/context.md'), /^# My Project/);
  assert.match(project.ok('status --root .compass').stdout, /^VibeCompass status: healthy/);

  const started = project.ok('start-session --root .compass --id feature --working-on', 'Build it');
  const [, session] = /^Started session (\d{4}-\d\d-\d\d-\d)/.exec(started.stdout);
  assert.match(project.append('Use cookies').stdout, /D-001/);
  assert.match(
    project.ok('continue-session --root .compass').stdout,
    /Read next:\n- .*wip\.md\n- .*handoff\.md/,
  );
  assert.match(project.ok('list-sessions').stdout, /^\* feature: Build it \[current hint\]$/m);
  assert.match(project.ok(CLOSE, '--root', '.compass').stdout, new RegExp(`^Closed session ${session}`));

  const note = project.read(`.compass/sessions/${session}-login.md`);
  assert.match(note, /## What we worked on\nBuild it\n/);
  assert.match(note, /## Decisions made\n- D-001 — Use cookies\n/);
  assert.deepEqual(project.json('list-sessions').lanes, []);
  assert.deepEqual(project.list('.'), ['.compass']);
  const { errors, warnings } = await project.scan();
  assert.deepEqual([...errors, ...warnings], []);
  assert.equal((await project.model()).manifest_state.current, true);
  project.ok('refresh-decision-index --check');
});

test('every command works from a subfolder, and writes nothing there', () => {
  const project = Project.demo();
  const below = project.with({ cwd: 'src/deep' });
  assert.equal(below.json('next-decision-id').id, 'D-002');
  assert.equal(below.json('status').rootDir, project.root);
  below.start();
  below.append('Second');
  below.ok('continue-session');
  below.ok('sync-agents --root ../../.compass');
  below.ok('refresh-workflow --apply');
  below.close();
  assert.deepEqual(project.list('src/deep'), []);
  assert.ok(project.has('AGENTS.md'));
});

test('the search for a root stops at a checkout that is not the project’s', () => {
  const nested = Project.demo().with({ cwd: 'vendor/other' });
  nested.git('init');
  nested.refuses(/no project memory here.*vibecompass init/s, 'start-session --id auth --working-on A');
});

test('a command that fails where there is no root leaves nothing', () => {
  const project = new Project();
  for (const command of ['start-session --id auth --working-on A', CLOSE, 'sync-agents', 'list-sessions']) {
    project.refuses(/project\.yaml does not exist/, command);
  }
  assert.match(project.ok('status').stdout, /no usable project memory.*vibecompass init --guided/s);
  assert.deepEqual(project.list('.'), []);
});

test('commands that only read write nothing', () => {
  const project = Project.demo();
  project.start();
  project.append('Second');
  project.write('.compass/decisions/new.md', entry('003', 'Not cached'));
  const before = project.snapshot();
  const commands = ['status', 'list-sessions', 'next-decision-id', 'refresh-decision-index --check'];
  for (const command of [...commands, 'sync-agents --dry-run', 'refresh-workflow']) project.run(command);
  assert.deepEqual(project.snapshot(), before);
});

test('each command has help with an example, and JSON is all that --json prints', () => {
  const project = Project.demo();
  const names = [...project.ok('--help').stdout.matchAll(/^ {2}([a-z][a-z-]+) {2}/gm)].map(
    ([, name]) => name,
  );
  assert.ok(names.length >= 13);
  for (const name of names.filter((name) => name !== 'help')) {
    assert.match(project.ok(`${name} --help`).stdout, new RegExp(`Example:\n  vibecompass ${name}`));
  }
  assert.match(project.ok('close-session --help').stdout, /Usage:.*--next-step/);
  assert.equal(project.json('start-session --id=auth --working-on=A').sessionId, 'auth');
  assert.equal(project.json('switch-session auth').current, 'auth');
  assert.equal(project.json('continue-session').resumeCount, 1);
  assert.deepEqual(project.json('refresh-decision-index').added, ['D-001']);
  assert.equal(project.json('sync-agents').results.length, 4);
  assert.equal(project.json('refresh-workflow').dryRun, true);
  assert.equal(project.json('end-session --abandon').sessionId, 'auth');
});

test('a value may start with dashes, and the last repeat of a flag wins', () => {
  const project = Project.demo();
  project.start('first', '--id', 'second', '--working-on', '--force is broken');
  const [{ id, workingOn }] = project.json('list-sessions').lanes;
  assert.deepEqual([id, workingOn], ['second', '--force is broken']);
});

test('misuse is named', () => {
  const project = Project.demo();
  project.refuses(/'statsu'.*'status'/s, 'statsu');
  project.refuses(/--nope/, 'status --nope');
  project.refuses(/--working-on/, 'start-session --id auth');
  project.refuses(/2027-13-45 is not a date/, 'start-session --id auth --working-on A --date 2027-13-45');
  project.refuses(/nosuch is not in project\.yaml/, 'start-session --id auth --working-on A --repo nosuch');
  project.refuses(/"A b" is not a lane id/, 'start-session --working-on A --id', 'A b');
});

test('a reader that has gone is no error', () => {
  const project = Project.demo();
  const append = 'vibecompass append-decision --target core.md --title B --decision C --rationale D';
  // Started only once the reader has exited.
  const { stdout, stderr } = project.shell(`exec 3> >(true); wait $!; ${append} >&3; echo $?`);
  assert.deepEqual([stdout, stderr], ['0\n', '']);
  assert.equal(project.json('next-decision-id').id, 'D-003');
});

test('status tells a healthy root from a broken one', () => {
  const project = Project.demo();
  assert.match(project.ok('status').stdout, /^VibeCompass status: healthy/);
  project.write('.compass/architecture/notes.md', 'No frontmatter.\n');
  assert.match(project.ok('status').stdout, /^VibeCompass status: 1 error.*architecture\/notes\.md: /s);
});
