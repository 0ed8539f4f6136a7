import assert from 'node:assert/strict';
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { workspace } from './support/git.js';
import { reference } from './support/packages.js';
import { Project } from './support/project.js';

const MARKER = '.vibecompass-lane.yaml';
const INDEX = '.compass/sessions/active/index.yaml';

test('lane-env prints what the reference prints', () => {
  const project = Project.demo();
  project.refuses(/no lane is open/, 'lane-env');
  project.start();
  for (const command of ['lane-env', 'lane-env --json', 'lane-env --no-conventional']) {
    assert.equal(project.ok(command).stdout, project.with({ tool: reference }).ok(command).stdout);
  }
  project.edit('.compass/sessions/active/auth/session.yaml', (text) => text.replace('runtime:', 'other:'));
  project.refuses(/no runtime/, 'lane-env');
});

test('lane-env is safe to evaluate, and its folder exists and is this copy’s', () => {
  const project = Project.demo();
  const base = project.path("../it's $(exit 1) `x`");
  project.edit('.compass/project.yaml', (text) => `${text}runtime:\n  tmp_base: ${JSON.stringify(base)}\n`);
  const { tmpDir } = project.json('start-session --id auth --working-on A').runtime;
  rmSync(base, { recursive: true });
  assert.equal(
    project.shell('eval "$(vibecompass lane-env)"; printf %s "$PORT $TMPDIR"').stdout,
    `3100 ${tmpDir}`,
  );
  assert.ok(existsSync(tmpDir));
  cpSync(project.dir, project.path('../copy'), { recursive: true });
  assert.notEqual(project.at('../copy').json('lane-env').tmp_dir, tmpDir);
});

test('a marker selects its lane, moves with the next one, and goes at close', () => {
  const project = workspace();
  project.start('auth');
  project.start('billing');
  const outside = project.at('../outside');
  assert.match(project.ok('write-lane-marker --session auth --dir app').stderr, /inside the git checkout/);
  assert.equal(project.at('app/src').json('lane-env').lane_id, 'auth');
  assert.equal(project.at('app').with({ tool: reference }).json('lane-env').lane_id, 'auth');
  outside.ok('write-lane-marker --session auth --root', project.root);
  assert.ok(!project.has(`app/${MARKER}`));
  assert.match(outside.ok('lane-env --session billing').stderr, /is for lane auth/);

  const other = Project.demo();
  other.start('third');
  assert.match(outside.ok('lane-env --root', other.root).stderr, /for another root/);
  outside.close();
  assert.ok(!outside.has(MARKER));
});

test('a marker is refused where it would capture the root, and survives a move', () => {
  const project = workspace();
  project.start();
  project.start('bound', ...'--repo app --branch b --worktree'.split(' '));
  for (const folder of ['.', '..', '.compass/decisions']) {
    project.refuses(
      /holds the memory root or is inside it/,
      'write-lane-marker --session auth --dir',
      folder,
    );
  }
  project.refuses(/does not exist/, 'write-lane-marker --session auth --dir nosuch');
  project.refuses(/has worktrees/, 'write-lane-marker --session bound --dir api');
  project.ok('write-lane-marker --session auth --dir api');
  renameSync(project.dir, project.path('../moved'));
  const moved = project.at('../moved/api');
  assert.equal(moved.json('continue-session').rootDir, project.path('../moved/.compass'));
  assert.match(moved.read(MARKER), /memory_root: ".*moved.\.compass"/);
});

test('rebuild-active-index writes the index alone, and never guesses', () => {
  const project = Project.demo();
  project.start('auth');
  project.start('billing');
  const before = project.snapshot();
  project.write(INDEX, '\t: broken');
  project.refuses(/names none as current/, 'rebuild-active-index');
  project.refuses(/no open lane is named "nosuch"/, 'rebuild-active-index --current nosuch');
  project.ok('rebuild-active-index --current billing');
  assert.deepEqual(project.snapshot(), before);
  for (const id of ['auth', 'billing']) rmSync(project.path(`${INDEX}/../${id}`), { recursive: true });
  project.ok('rebuild-active-index');
  assert.ok(!project.has(INDEX));
});
