// No two branches or worktrees of a clone get the same decision number.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { commit, inWorktree, LOG, team, tracked, withGit, withoutGit } from './support/git.js';
import { entry } from './support/memory.js';

const taken = (project, title = 'Next') => /D-\d+/.exec(project.append(title).stdout)[0];
const byHand = (project, number) => project.edit(LOG, (text) => `${text}\n${entry(number, 'By hand')}`);

test('a number is taken whether its entry is committed, stashed or written by hand', () => {
  const project = tracked();
  project.git('switch --create one');
  assert.equal(taken(project), 'D-002');
  project.git('stash --include-untracked');
  project.git('switch --create two');
  assert.equal(taken(withoutGit(project)), 'D-003');
  byHand(project, '007');
  project.edit(LOG, (text) => `${text}\n\`\`\`\n### D-900 — An example\n\`\`\`\n`);
  commit(project);
  commit(project);
  project.git('switch main');
  for (const step of ['status', 'pack-refs --all']) {
    project.git(step);
    rmSync(project.path('.compass/state'), { recursive: true, force: true });
    assert.equal(project.json('next-decision-id').id, 'D-008');
  }
  assert.equal(taken(project), 'D-008');
});

test('a fetched branch and another worktree’s uncommitted entry count too', () => {
  const [one, two] = team();
  assert.equal(taken(two), 'D-002');
  byHand(one, '005');
  commit(one);
  one.git('push origin HEAD:topic');
  two.git('fetch');
  assert.equal(taken(two, 'Second'), 'D-006');
  byHand(inWorktree(two), '009');
  assert.equal(taken(two, 'Third'), 'D-010');
});

test('git is started only when another branch has moved', () => {
  const project = tracked();
  project.git('branch other');
  const broken = withGit(project, 'echo fatal: no luck >&2; exit 128');
  assert.match(broken.append('One').stdout, /D-002.*other branches were not checked.*no luck/s);
  project.append('Two');
  commit(project);
  assert.doesNotMatch(broken.append('Three').stdout, /no luck/);
});

test('parallel appends from several worktrees share no number', async () => {
  const project = tracked();
  const checkouts = [project, inWorktree(project, 'auth'), inWorktree(project, 'billing')];
  const append = (checkout, title) =>
    checkout.launch('append-decision --json --target core.md --decision A --title', title);
  const results = await Promise.all(
    checkouts.flatMap((checkout) => ['A', 'B', 'C'].map((title) => append(checkout, title))),
  );
  const numbers = results.map(({ stdout }) => JSON.parse(stdout).decisionId).sort((a, b) => a - b);
  assert.deepEqual(numbers, [2, 3, 4, 5, 6, 7, 8, 9, 10]);
});
