// `--branch` and `--worktree`: what is checked first, what is made, and what is taken back.

import assert from 'node:assert/strict';
import { mkdirSync, renameSync } from 'node:fs';
import { test } from 'node:test';
import { commit, failingAt, inWorktree, tracked, withGit, withoutGit, workspace } from './support/git.js';
import { CLOSE } from './support/memory.js';
import { reference } from './support/packages.js';
import { Project } from './support/project.js';

const START = 'start-session --id auth --working-on A';
const BIND = `${START} --repo app --branch topic`;
const BOTH = `${BIND} --repo api --worktree`;
const gitState = (repo) => repo.git('for-each-ref') + repo.git('worktree list --porcelain');

test('each repo gets the branch and a worktree, and no source checkout switches', () => {
  const project = workspace();
  const api = project.at('api');
  api.git('branch topic');
  const tip = api.git('rev-parse HEAD');
  commit(api);
  const { gitBinding, warnings } = project.json(BOTH);
  const container = project.path('worktrees/auth');
  assert.deepEqual(gitBinding, {
    branch: 'topic',
    worktreeContainer: container,
    markerPath: `${container}/.vibecompass-lane.yaml`,
    repos: [
      {
        repoId: 'app',
        mode: 'create',
        baseRevision: project.at('app').git('rev-parse HEAD'),
        worktreePath: `${container}/app`,
      },
      { repoId: 'api', mode: 'reuse', baseRevision: tip, worktreePath: `${container}/api` },
    ],
  });
  assert.match(warnings.join(), /topic already exists in repo api/);
  assert.equal(api.git('branch --show-current'), 'main');

  project.start('other');
  const inside = project.at('worktrees/auth/api/src');
  assert.equal(inside.git('branch --show-current'), 'topic');
  assert.equal(inside.json('continue-session').selectionSource, 'marker');
  const { worktreeCleanup } = project.json(CLOSE, '--session', 'auth');
  assert.deepEqual(
    worktreeCleanup.removed.map(({ repoId }) => repoId),
    ['app', 'api'],
  );
  assert.ok(worktreeCleanup.markerRemoved && worktreeCleanup.containerRemoved && !project.has('worktrees'));
  assert.equal(api.git('rev-parse topic'), tip);
});

test('we and the reference each finish the other’s worktree lane', () => {
  const ours = workspace();
  const theirs = ours.with({ tool: reference });
  for (const [opener, closer] of [
    [ours, theirs],
    [theirs, ours],
  ]) {
    opener.ok(BOTH);
    assert.match(closer.at('worktrees/auth/app').ok('lane-env').stdout, /LANE_ID='auth'/);
    closer.ok(CLOSE);
    assert.ok(!ours.has('worktrees/auth'));
  }
});

test('what cannot work is refused before anything changes', () => {
  const project = workspace();
  const app = project.at('app');
  project.start('first', ...'--repo app --branch taken'.split(' '));
  mkdirSync(project.path('worktrees/held'), { recursive: true });
  const before = gitState(app);
  project.refuses(/--worktree needs --branch/, `${START} --repo app --worktree`);
  project.refuses(/--branch needs a --repo/, `${START} --branch topic`);
  for (const name of ['a..b', 'a b', '@{-1}', '-D', 'HEAD', 'x.lock']) {
    project.refuses(/not a valid git branch name/, `${START} --repo app --branch`, name);
  }
  project.refuses(/lane "first" has the branch taken/, `${BIND} --branch taken`);
  project.refuses(/main is already checked out/, `${BIND} --worktree --branch main`);
  project.refuses(/worktrees.held already exists/, `${BIND} --worktree --id held`);
  withoutGit(project).refuses(/git is not on the PATH/, BIND);

  renameSync(project.path('api/.git'), project.path('../aside'));
  project.refuses(/api is not the top level of a git repository/, BOTH);
  project.at('api').git('init');
  project.refuses(/repo api has no commit/, BOTH);
  assert.equal(gitState(app), before);
});

test('when git fails at any step, nothing is left and its message is shown', () => {
  const project = workspace();
  const state = () => [project.snapshot(), gitState(project.at('app')), gitState(project.at('api'))];
  const before = state();
  let nth = 1;
  for (; ; nth++) {
    const result = failingAt(project, nth).run(BOTH);
    if (result.status === 0) break;
    assert.match(result.stderr, /fatal: no luck/);
    assert.deepEqual(state(), before, `run ${nth}`);
  }
  assert.ok(nth > 10 && project.has('worktrees/auth/api/src'));
});

test('a worktree that git made and will not remove is still taken back', () => {
  const project = tracked();
  const before = gitState(project);
  const broken = withGit(
    project,
    '[ "$1" = worktree ] && { [ "$2" = add ] && "$GIT" "$@"; echo hook says no >&2; exit 1; }',
  );
  broken.refuses(/hook says no/, `${BIND} --worktree`);
  assert.equal(gitState(project), before);
  assert.ok(!project.has('../app.worktrees'));
});

test('a start that was killed once its worktree stood can be run again', () => {
  const project = tracked();
  const killer = withGit(project, '[ "$1" = worktree ] && { "$GIT" "$@"; kill -9 $PPID; exit; }');
  assert.equal(killer.run(`${BIND} --worktree`).signal, 'SIGKILL');
  project.ok(`${BIND} --worktree`);
  assert.equal(project.at('../app.worktrees/auth/app').json('continue-session').sessionId, 'auth');
});

test('a detached HEAD, a shallow clone and odd names all get a worktree', () => {
  const origin = tracked();
  const head = commit(origin);
  origin.git('clone --depth 1', `file://${origin.dir}`, "../l'été 2");
  const clone = origin.at("../l'été 2");
  clone.git('checkout --detach');
  const inside = inWorktree(clone, 'auth', '--branch', 'fix/café');
  assert.equal(inside.dir, clone.path("../l'été 2.worktrees/auth/app"));
  assert.deepEqual([inside.git('branch --show-current'), inside.git('rev-parse HEAD')], ['fix/café', head]);
  const { removeCommand } = inside.json(CLOSE).worktreeCleanup;
  commit(inside);
  assert.equal(new Project().shell(removeCommand).status, 0);
  assert.ok(!clone.has(inside.dir));
});

test('a branch alone is made in the default layout, and the checkout stays as it is', () => {
  const project = tracked();
  assert.equal(project.json(BIND).gitBinding.worktreeContainer, null);
  assert.equal(project.git('branch'), '* main\n  topic');
  assert.equal(project.json(CLOSE).worktreeCleanup, null);
});

test('a new branch is not silently apart from the remote’s of that name', () => {
  const project = tracked();
  project.git('update-ref refs/remotes/origin/feat/a HEAD');
  assert.match(
    project.start('auth', ...'--repo app --branch feat/a'.split(' ')).stderr,
    /apart from origin\/feat\/a/,
  );
});
