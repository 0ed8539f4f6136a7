// Two people's work that takes the same numbers, and what must hold once it is reconciled.

import assert from 'node:assert/strict';
import { commit, DOC, team, unmerged } from './git.js';
import { reference } from './packages.js';

export const ONE_KEEPS = ['one first', 'one second', 'two first', 'two second'];
export const PULL = 'pull --no-rebase';

/** Each citation is followed by the title that it means, in braces so that it is no hint. */
export const cite = (id, title) => `${id} {${title}}`;

export function decide(project, title, text = 'Yes.', ...flags) {
  return project.json(
    'append-decision --target core.md --rationale Why. --title',
    title,
    '--decision',
    text,
    ...flags,
  ).id;
}

export const addToDoc = (project, line, path = DOC) =>
  project.edit(path, (text) => text.replace('\n\n## Retrieval', `\n${line}$&`));

/** A lane with two decisions, the second citing the first, and both cited in a doc and in code. */
export function work(project, name, { target = 'core.md', path = DOC, afterEach = () => {} } = {}) {
  project.start('work');
  const first = cite(decide(project, `${name} first`, 'Yes.', '--target', target), `${name} first`);
  afterEach();
  const second = cite(
    decide(project, `${name} second`, `Builds on ${first}.`, '--target', target),
    `${name} second`,
  );
  afterEach();
  addToDoc(project, `Follows ${first} and ${second}.`, path);
  project.write(`src/${name}.ts`, `// ${second}\n`);
  project.close();
  commit(project);
}

/** Gives the second clone, once the first has pushed. */
export function diverged(act = work, prepare = undefined) {
  const [one, two] = team(prepare);
  for (const [name, clone] of Object.entries({ one, two })) {
    act(clone, name);
    commit(clone);
  }
  one.git('push');
  return two;
}

export async function assertReconciled(project, titles) {
  assert.deepEqual(unmerged(project), []);
  assert.equal(project.git('diff --name-only'), '');
  const { decisions } = await project.model();
  const titleOf = Object.fromEntries(decisions.map((entry) => [entry.decision_id, entry.title]));
  assert.deepEqual(Object.values(titleOf), ['First', ...titles]);
  const text = Object.entries(project.snapshot())
    .filter(([path]) => !path.includes('state/'))
    .map(([, content]) => Buffer.from(content ?? '', 'latin1'))
    .join('\n');
  const citations = [...text.matchAll(/D-(\d+) (?:\{(.*?)\}|— (\w+ (?:first|second)))/g)];
  assert.ok(citations.length >= titles.length);
  for (const [citation, number, ...title] of citations)
    assert.equal(titleOf[Number(number)], title.join(''), citation);
  assert.deepEqual((await project.scan()).errors, []);
  assert.deepEqual((await (await reference.api()).scanProjectMemory(project.root)).errors, []);
  assert.doesNotMatch(project.ok('status').stdout, /reconcile/);
  assert.deepEqual(project.json('reconcile').changed, []);
}
