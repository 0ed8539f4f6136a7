// Memory travels with the branch; lanes and the lock belong to the clone.

import assert from 'node:assert/strict';
import { cpSync, renameSync } from 'node:fs';
import { test } from 'node:test';
import { commit, inWorktree, LOG, tracked, workspace } from './support/git.js';
import { CLOSE } from './support/memory.js';
import { reference } from './support/packages.js';
import { Project } from './support/project.js';

const NOTE = '.compass/sessions/2026-03-04-1-login.md';
const CURRENT = '.compass/state/current-session.md';
const laneIds = (project) => project.json('list-sessions').lanes.map(({ id }) => id);

function another(project, folder = '../other') {
  project.git('worktree add', folder);
  return project.at(folder);
}

for (const flags of [[], ['--root', '.compass']]) {
  test(`in a worktree, decisions and the note are the branch’s ${flags.join(' ')}`, () => {
    const project = tracked();
    project.start('billing', '--date', '2026-03-03');
    const inside = inWorktree(project);
    assert.equal(inside.dir, project.path('../app.worktrees/auth/app'));
    assert.match(inside.read(CURRENT), /lane auth/);
    const resumed = inside.json('continue-session', ...flags);
    assert.equal(resumed.wipFilePath, project.path('.compass/sessions/active/auth/wip.md'));
    assert.equal(resumed.runtime.port, 3101);
    inside.append('Ours', ...flags);
    assert.match(inside.close(...flags), /D-002 — Ours/);
    assert.ok(inside.has(NOTE) && /Ours/.test(inside.read(LOG)));
    assert.equal(project.git('status --porcelain'), '');
    assert.deepEqual(laneIds(project), ['billing']);
    assert.match(project.read(CURRENT), /lane billing/);
    assert.doesNotMatch(inside.read(CURRENT), /lane/);
  });
}

test('from the main checkout, a named lane’s memory is still its worktree’s', () => {
  const project = tracked();
  const inside = inWorktree(project);
  project.append('For the lane', '--session', 'auth');
  project.append('For main');
  assert.match(project.close(), /made\n- D-002 — For the lane\n\n/);
  assert.ok(inside.has(NOTE) && !project.has(NOTE));
  assert.deepEqual(
    [inside, project].map((checkout) => checkout.read(LOG).match(/For .*/g)),
    [['For the lane'], ['For main']],
  );
});

test('a worktree of another tool shares the lanes, keeps its own, and is never removed', () => {
  const project = tracked();
  project.start('billing', '--claim', 'src', '--date', '2026-03-03');
  for (const folder of ['../other', '.claude/worktrees/nested']) {
    const other = another(project, folder);
    assert.match(other.start('auth', '--claim', 'src/a.ts').stderr, /overlaps "billing"/);
    assert.deepEqual(laneIds(project), ['auth', 'billing']);
    assert.equal(other.with({ cwd: 'src' }).json('lane-env').port, 3101);
    const { sessionFilePath, worktreeCleanup } = project.json(CLOSE, '--session', 'auth');
    assert.ok(sessionFilePath.startsWith(other.root) && worktreeCleanup === null);
  }
  assert.equal(project.json('start-session --id next --working-on A --date 2026-03-04').sessionNumber, 3);
});

test('worktrees of a bare clone share their lanes', () => {
  const project = tracked();
  project.git('clone --bare . ../bare.git');
  const [one, two] = ['../one', '../two'].map((folder) => another(project.at('../bare.git'), folder));
  one.start();
  assert.deepEqual(laneIds(two), ['auth']);
  const inside = inWorktree(two, 'billing');
  inside.append('In billing');
  assert.match(one.append('In one').stdout, /D-003/);
  const { removeCommand } = inside.json(CLOSE).worktreeCleanup;
  commit(inside);
  assert.equal(one.shell(removeCommand).stderr, '');
  assert.ok(!one.has(inside.dir));
  assert.match(one.close(), /D-003 — In one/);
});

test('a worktree with no root of its own uses the main checkout’s', () => {
  const project = Project.demo();
  project.write('.git-excludes', '.compass/\n');
  project.git('init');
  project.git('config core.excludesFile', project.path('.git-excludes'));
  tracked(project);
  const other = another(project);
  other.start('billing', '--root', '.compass');
  other.write('src/login.ts', 'changed');
  assert.deepEqual(other.json('docs-update').delta.changedFiles, ['src/login.ts']);
  inWorktree(project).append('Shared', '--root', '.compass');
  assert.match(project.read(LOG), /Shared/);
});

test('a root that only a worktree has leaves no trace in the main checkout’s status', () => {
  const project = tracked(new Project());
  const other = another(project);
  other.ok('init --name Demo --mode local-only --repo-local app=.');
  other.start();
  other.append('First');
  assert.equal(project.git('status --porcelain'), '');
  assert.match(other.close(), /D-001 — First/);
});

test('a lane that the reference opened in a worktree is still found', () => {
  const other = another(tracked());
  other.with({ tool: reference }).start();
  assert.equal(
    other.json('continue-session').wipFilePath,
    other.path('.compass/sessions/active/auth/wip.md'),
  );
  assert.match(other.close(), /^# Session/);
  assert.deepEqual(laneIds(other), []);
});

test('another tool’s worktree of a workspace’s repo finds the workspace', () => {
  const project = workspace();
  const other = another(project.at('app'), '../../elsewhere');
  other.start('auth', '--repo', 'app');
  other.write('src/login.ts', 'changed');
  commit(other);
  assert.deepEqual(project.json('docs-update').delta.changedFiles, ['app:src/login.ts']);
});

for (const [layout, make, folders] of [
  ['a workspace', workspace, ['app']],
  ['a repo and its worktrees', tracked, ['app', 'app.worktrees']],
]) {
  const relocate = (project, how) => {
    for (const name of folders)
      how(project.path(`../${name}`), project.path(`../${name.replace('app', 'new')}`));
  };
  const worktreeOf = (project, original) => project.at(original.dir.replace(/(home-\w+)\/app/, '$1/new'));

  test(`a copy of ${layout} touches nothing of the original`, () => {
    const project = make();
    const original = inWorktree(project);
    relocate(project, (from, to) => cpSync(from, to, { recursive: true }));
    const state = () => [
      project.snapshot(),
      original.snapshot(),
      original.git('worktree list'),
      original.git('log --all'),
    ];
    const before = state();
    const inside = worktreeOf(project, original);
    inside.append('In the copy');
    commit(inside);
    const copy = project.at('../new');
    assert.match(copy.close(), /In the copy/);
    if (make === tracked) {
      commit(inside);
      copy.ok('remove-worktree auth');
    }
    assert.ok(!copy.has(inside.dir));
    assert.deepEqual(state(), before);
  });

  test(`${layout} can be moved`, () => {
    const project = make();
    const original = inWorktree(project);
    relocate(project, renameSync);
    const inside = worktreeOf(project, original);
    inside.write('src/new.ts', '');
    assert.deepEqual(inside.json('docs-update').delta.changedFiles, ['app:src/new.ts']);
    assert.deepEqual(inside.json('continue-session').gitBinding.worktrees, { app: inside.dir });
    assert.equal(inside.git('status --porcelain'), '?? src/new.ts');
    assert.doesNotMatch(inside.git('worktree list'), /prunable/);
  });
}

test('a copy of the repo alone leaves the original’s worktree be, and a renamed repo keeps its own', () => {
  const project = tracked();
  const inside = inWorktree(project);
  cpSync(project.dir, project.path('../copy'), { recursive: true });
  const before = inside.at('..').snapshot();
  const { sessionFilePath, worktreeCleanup } = project.at('../copy').json(CLOSE);
  assert.equal(sessionFilePath, project.path(`../copy/${NOTE}`));
  assert.equal(worktreeCleanup.surviving[0].reason, 'outside-container');
  assert.deepEqual(inside.at('..').snapshot(), before);

  renameSync(project.dir, project.path('../renamed'));
  project.at('../renamed').ok('continue-session');
  inside.close();
  assert.equal(inside.git('status --porcelain'), `?? ${NOTE}`);
});

test('a lane of the main checkout follows its user into a free worktree, but not into a lane’s', () => {
  const project = tracked();
  project.start('billing');
  assert.match(another(project).ok('lane-env').stderr, /billing was opened in the main checkout/);
  project.append('In main');
  assert.match(inWorktree(project).close('--session', 'billing'), /D-002 — In main/);
  assert.ok(project.has(NOTE));
});

test('a worktree’s lane leaves the main checkout’s Current session block alone', () => {
  const project = Project.demo();
  const fields = ['Date', 'Working on', 'Last thing completed', 'Blockers', 'Next session should'];
  project.edit(
    'CLAUDE.md',
    (text) => `## Current session\n\`\`\`\n${fields.join(': x\n')}: x\n\`\`\`\n${text}`,
  );
  inWorktree(tracked(project));
  project.ok('close-session --abandon');
  assert.equal(project.git('status --porcelain'), '');
});
