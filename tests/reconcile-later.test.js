// What reaches a clone after a renumbering: more commits, a stash, an abort, another's own run.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commit, stops, team } from './support/git.js';
import { assertReconciled, cite, decide, diverged, ONE_KEEPS, PULL, work } from './support/merging.js';
import { seeded } from './support/random.js';

const WIP = '.compass/sessions/active/auth/wip.md';
const notes = (project) => project.list('.compass/sessions').filter((name) => name.startsWith('2026-03-04'));

function takeIn(project, words) {
  stops(project, words);
  project.ok('reconcile');
  commit(project);
}

for (const pull of [PULL, 'pull --rebase']) {
  test(`a citation follows a renumbering that a clean ${pull} brought, once`, async () => {
    const project = diverged();
    const one = project.at('../one');
    takeIn(one, 'pull --no-rebase ../two main');
    one.git('push');
    project.write('src/late.ts', '// D-002\n');
    commit(project);
    project.git(pull);
    assert.match(project.ok('reconcile').stdout, /citations follow:\n- D-002 is now D-004: two first/);
    assert.equal(project.read('src/late.ts'), '// D-004\n');
    await assertReconciled(project, ONE_KEEPS);
    project.write('src/late.ts', '// D-002\n');
    assert.deepEqual(project.json('reconcile').changed, []);
  });

  test(`what ${pull} --autostash held back follows too`, () => {
    const project = diverged();
    project.write('src/login.ts', '// D-002\n');
    stops(project, `${pull} --autostash`);
    assert.ok(project.json('reconcile').runAgain);
    project.git(pull === PULL ? 'commit --no-edit' : 'rebase --continue');
    assert.match(project.ok('status').stdout, /vibecompass reconcile/);
    project.ok('reconcile');
    assert.equal(project.read('src/login.ts'), '// D-004\n');
    assert.doesNotMatch(project.ok('status').stdout, /reconcile/);
  });
}

function withOpenLanes(clone, name) {
  clone.start();
  clone.edit(WIP, (text) => `${text}- Took ${decide(clone, name)}.\n`);
}

test('after a fast-forward an open lane follows, and an uncommitted citation is listed', () => {
  const project = diverged(withOpenLanes);
  takeIn(project.at('../one'), 'pull --no-rebase ../two main');
  project.write('draft.md', 'D-002\n');
  project.git('pull --ff-only ../one main');
  assert.match(project.run('reconcile').stdout, /draft.md:1: D-002 here may mean what is now D-003/);
  assert.match(project.read(WIP), /Took D-003/);
});

test('after an abort the new number stays reserved for its decision', () => {
  const project = diverged(withOpenLanes);
  stops(project, PULL);
  project.ok('reconcile');
  project.git('merge --abort');
  assert.equal(decide(project, 'Meanwhile'), 'D-004');
  commit(project);
  stops(project, PULL);
  assert.equal(project.json('reconcile').renumbered[0].to, 'D-003');
  assert.match(project.read(WIP), /Took D-003/);
});

test('a branch that was squashed upstream meets its own work, and keeps one copy', async () => {
  const project = diverged();
  const one = project.at('../one');
  one.git('fetch ../two main');
  takeIn(one, 'merge --squash FETCH_HEAD');
  one.git('push');
  stops(project, PULL);
  project.ok('reconcile');
  await assertReconciled(project, ONE_KEEPS);
  assert.equal(notes(project).length, 2);
});

for (const [ahead, titles] of [
  ['one', ['one first', 'one second', 'more first', 'more second', 'two first', 'two second']],
  ['two', [...ONE_KEEPS, 'more first', 'more second']],
]) {
  test(`where both renumbered the same work, upstream’s numbers hold (${ahead} is ahead)`, async () => {
    const project = diverged();
    const one = project.at('../one');
    one.git('fetch ../two main:topic');
    // Its decisions and its note take the numbers that the other clone gives to two's.
    work(project.at(`../${ahead}`), 'more', { path: '.compass/architecture/overview/project-shape.md' });
    takeIn(project, PULL);
    takeIn(one, 'merge topic');
    one.git('push');
    stops(project, PULL);
    project.run('reconcile');
    const { decisions } = await project.model();
    assert.deepEqual(
      decisions.toSorted((a, b) => a.decision_id - b.decision_id).map(({ title }) => title),
      ['First', ...titles],
    );
    assert.equal(notes(project).length, 3);
  });
}

test('a rebase that drops a reconciled merge renumbers its commits again', async () => {
  const project = diverged((clone, name) => {
    const id = decide(clone, `${name} first`);
    commit(clone);
    clone.write(`src/${name}.ts`, `// ${cite(id, `${name} first`)}\n`);
  });
  takeIn(project, PULL);
  stops(project, 'pull --rebase');
  project.ok('reconcile');
  project.git('rebase --continue');
  project.ok('reconcile');
  await assertReconciled(project, ['one first', 'two first']);
});

test('a lane whose number a pull has taken closes under the next', () => {
  const [one, two] = team();
  work(one, 'one');
  one.git('push');
  two.start();
  two.git('pull');
  assert.match(two.close('--title', 'Other'), /^# Session — 2026-03-04-2 —/);
});

test('through a random history of two people, every citation keeps its meaning', async () => {
  const { random, pick } = seeded(Number(process.env.SEED ?? 1));
  const [clones, titles] = [team(), []];
  function sync(clone) {
    const finish = pick(['commit --no-edit', 'rebase --continue']);
    for (let words = finish.includes('rebase') ? 'pull --rebase' : PULL; ; words = finish) {
      const { status } = clone.tryGit(words);
      clone.ok('reconcile');
      if (status === 0) break;
    }
    commit(clone);
    if (random() < 0.6) clone.git('push');
  }
  for (let step = 0; step < 12; step++) {
    const [clone, title] = [pick(clones), `t${step} first`];
    const known = (await clone.model()).decisions.map((entry) =>
      cite(`D-${String(entry.decision_id).padStart(3, '0')}`, entry.title),
    );
    const id = decide(clone, title, `After ${pick(known)}.`, '--target', pick(['core.md', 'other.md']));
    titles.push(title);
    commit(clone);
    clone.write(`src/${step}.ts`, `// ${cite(id, title)}, ${pick(known)}\n`);
    commit(clone);
    if (random() < 0.5) sync(clone);
  }
  for (const clone of clones) {
    sync(clone);
    clone.git('push');
  }
  const { decisions } = await clones[1].model();
  const inOrder = decisions
    .toSorted((a, b) => a.decision_id - b.decision_id)
    .slice(1)
    .map(({ title }) => title);
  assert.deepEqual(inOrder.toSorted(), titles.toSorted());
  await assertReconciled(clones[1], inOrder);
  clones[1].ok('refresh-decision-index --check');
});
