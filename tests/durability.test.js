// Real kills, a real limit on file size and real races. The core's own tests fail every request in turn.

import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { CLOSE, count, entry } from './support/memory.js';
import { Project } from './support/project.js';
import { times } from './support/random.js';

const LOG = '.compass/decisions/core.md';
const OWNER = '.compass/state/memory-root.lock/owner.json';
const APPEND = 'append-decision --target core.md --title Second --decision Yes. --rationale Why.';
const preload = (name) => `--require "${fileURLToPath(new URL(`support/${name}.cjs`, import.meta.url))}"`;

/** Kills the command at each step in turn, in a fresh project, and hands over what is left. */
function killAtEachStep(prepare, command, check) {
  for (let step = 1; ; step++) {
    const project = prepare();
    const { signal } = project.with({ env: { NODE_OPTIONS: preload('die'), DIE_AT: step } }).run(command);
    if (signal !== 'SIGKILL') return assert.ok(step > 4, `${command} has only ${step} steps`);
    check(project);
  }
}

function withLane() {
  const project = Project.demo();
  project.start();
  return project;
}

test('after kill -9 in append-decision the log is whole, and a rerun adds the entry once', () => {
  killAtEachStep(withLane, APPEND, (project) => {
    assert.ok(project.read(LOG).includes(entry('001', 'First')));
    project.ok(APPEND);
    assert.equal(count(project.read(LOG), 'Second'), 1);
    project.ok('refresh-decision-index --check');
    assert.match(project.close(), /- D-002 — Second/);
  });
});

test('after kill -9 in start-session the lane is whole or absent', () => {
  const start = 'start-session --id auth --working-on A';
  killAtEachStep(Project.demo, start, (project) => {
    if (!project.has('.compass/sessions/active/auth')) project.ok(start);
    project.ok('continue-session auth');
  });
});

test('after kill -9 in close-session a rerun leaves one note and the archive', () => {
  killAtEachStep(withLane, CLOSE, (project) => {
    if (project.has('.compass/sessions/active/auth')) project.ok(CLOSE);
    assert.match(project.read('.compass/sessions/2026-03-04-1-login.md'), /1\. Test\n$/);
    assert.ok(project.has('.compass/state/closed-lanes/2026-03-04-1-auth/wip.md'));
    assert.deepEqual(project.json('list-sessions').lanes, []);
  });
});

test('a write that does not fit changes nothing and frees the lock', () => {
  const project = withLane();
  project.write(LOG, times(300, (index) => entry(100 + index, 'A')).join('\n'));
  const before = project.snapshot();
  const long = 'x'.repeat(20_000);
  const commands = [APPEND, `${CLOSE} --completed ${long}`, `start-session --id other --working-on ${long}`];
  for (const blocks of [0, 16]) {
    for (const command of commands) {
      const { status, stderr } = project.shell(`ulimit -f ${blocks}; vibecompass ${command}`);
      assert.equal(status, 1);
      assert.match(stderr, /^Error: cannot .*too large/);
      assert.deepEqual(project.snapshot(), before);
    }
  }
  for (const command of commands) project.ok(command);
});

test('a rewritten file keeps its mode and its link', () => {
  const project = Project.demo();
  renameSync(project.path(LOG), project.path('log.md'));
  symlinkSync('../../log.md', project.path(LOG));
  chmodSync(project.path('log.md'), 0o640);
  project.ok(APPEND);
  assert.ok(lstatSync(project.path(LOG)).isSymbolicLink());
  assert.equal(statSync(project.path('log.md')).mode & 0o777, 0o640);
  assert.match(project.read('log.md'), /D-002/);
});

test('agent files may be on another file system', { skip: !existsSync('/dev/shm') }, (t) => {
  const project = Project.demo();
  const elsewhere = mkdtempSync('/dev/shm/vibecompass-');
  t.after(() => rmSync(elsewhere, { recursive: true }));
  project.ok('sync-agents --format agents_md --tooling-root', elsewhere);
  assert.deepEqual(project.list(elsewhere), ['AGENTS.md']);
});

test('a lock is taken from an owner that is empty, or whose pid is now another process', () => {
  const project = withLane();
  const reused = JSON.stringify({
    pid: process.pid,
    token: 'x',
    label: 'x',
    acquired_at: '2020-01-01T00:00:00.000Z',
  });
  for (const owner of ['', reused]) {
    project.write(OWNER, owner);
    project.ok('continue-session');
    assert.ok(!project.list('.compass/state').some((name) => name.includes('lock')));
  }
  project.write('.compass/state/memory-root.lock', '');
  project.refuses(/stands where the lock goes/, 'continue-session');
});

/** The same project, in which a folder is taken away at the Nth look. */
const losing = (project, folder, look) =>
  project.with({ env: { NODE_OPTIONS: preload('vanish'), VANISH: project.path(folder), VANISH_AT: look } });

test('a lock that is freed while we look at it is taken', () => {
  const project = withLane();
  for (let look = 1; look <= 10; look++) {
    project.write(OWNER, JSON.stringify({ pid: process.pid, token: 'x', label: 'x' }));
    losing(project, dirname(OWNER), look).ok('continue-session');
    rmSync(`${project.home}/gone`, { recursive: true });
  }
});

test('a folder that goes while it is read is absent, not broken', () => {
  for (const folder of ['architecture', 'architecture/a', 'sessions/active', 'sessions/active/auth']) {
    const project = withLane();
    const path = project.path(`.compass/${folder}`);
    const command = folder.startsWith('sessions') ? 'list-sessions' : 'status';
    let look = 1;
    for (; ; look++) {
      assert.doesNotMatch(losing(project, path, look).ok(command, '--json').stdout, /ENOENT|is missing/);
      if (existsSync(path)) break;
      renameSync(`${project.home}/gone`, path);
    }
    assert.ok(look > 1, `${command} never looks at ${folder}`);
  }
});

test('20 lanes opened at once, behind a dead owner’s lock, share no port and no number', async () => {
  const project = Project.demo();
  project.write(OWNER, JSON.stringify({ pid: project.run('version').pid, token: 'x', label: 'x' }));
  await Promise.all(times(20, (index) => project.launch(`start-session --id lane-${index} --working-on A`)));
  const { lanes } = project.json('list-sessions');
  for (const key of ['id', 'runtimePort', 'sessionNumber']) {
    assert.equal(new Set(lanes.map((lane) => lane[key])).size, 20, key);
  }
});
