import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commit, DOC, failingAt, INDEX, LOG, stops, tracked, unmerged, withoutGit } from './support/git.js';
import { CLOSE, count, doc, END, entry, START, utf16 } from './support/memory.js';
import {
  addToDoc,
  assertReconciled,
  cite,
  decide,
  diverged,
  ONE_KEEPS,
  PULL,
  work,
} from './support/merging.js';
import { reference } from './support/packages.js';
import { Project } from './support/project.js';

const TWO_KEEPS = ['two first', 'two second', 'one first', 'one second'];

function leftBy(project) {
  const { status, stdout } = project.run('reconcile --json');
  assert.equal(status, 1);
  return JSON.parse(stdout).unresolved.map(({ path, line, reason }) => `${reason} ${path}:${line}`);
}

for (const config of ['merge.conflictStyle merge', 'merge.conflictStyle zdiff3', 'core.autocrlf true']) {
  test(`two clones’ lanes merge into one true memory (${config})`, async () => {
    const project = diverged();
    project.git(`config ${config}`);
    project.git('rm -r --cached --quiet .');
    project.git('reset --hard');
    stops(project, PULL);
    assert.match(project.ok('status').stdout, /Next:\n- vibecompass reconcile/);
    const [before, head] = [project.snapshot(), project.git('rev-parse HEAD')];
    const planned = project.json('reconcile --dry-run');
    assert.deepEqual(project.snapshot(), before);
    assert.deepEqual(project.json('reconcile'), { ...planned, dryRun: false });

    assert.equal(project.git('rev-parse HEAD'), head);
    await assertReconciled(project, ONE_KEEPS);
    project.ok('refresh-decision-index --check');
    project.with({ tool: reference, cwd: '.' }).ok('next-decision-id');
    assert.match(project.read('.compass/sessions/2026-03-04-1-login.md'), /D-002 — one first/);
    assert.match(
      project.read('.compass/sessions/2026-03-04-2-login.md'),
      /^# Session — 2026-03-04-2 —.*D-004 — two first/s,
    );
    assert.match(project.read(INDEX), /Session 1 .*D-003.*Session 2 .*D-004/s);
    assert.equal(/[^\r]\n/.test(project.read(LOG)), !config.includes('crlf'));
  });
}

const keepers = {
  'the default branch, merged into a pushed topic': [
    ONE_KEEPS,
    'switch --create topic',
    'push --set-upstream origin topic',
    'fetch',
    'merge origin/main',
  ],
  'the default branch, squashed into a topic': [
    ONE_KEEPS,
    'switch --create topic',
    'fetch',
    'merge --squash origin/main',
  ],
  'the default branch, picked from': [ONE_KEEPS, 'fetch', 'cherry-pick origin/main~'],
  'the side merged into, if neither is published': [TWO_KEEPS, 'pull --no-rebase ../one main'],
};
for (const [name, [titles, ...steps]] of Object.entries(keepers)) {
  test(`the number stays with ${name}`, async () => {
    const project = diverged();
    for (const step of steps.slice(0, -1)) project.git(step);
    stops(project, steps.at(-1));
    project.ok('reconcile');
    await assertReconciled(project, titles);
  });
}

/** In files of their own, so that git sees no conflict. */
function apart(clone, name) {
  const path = `.compass/architecture/${name}.md`;
  clone.write(path, doc({ component: name }));
  const first = cite(decide(clone, `${name} first`, 'Yes.', '--target', name), `${name} first`);
  commit(clone);
  addToDoc(
    clone,
    cite(decide(clone, `${name} second`, `After ${first}.`, '--target', name), `${name} second`),
    path,
  );
  clone.write(`.compass/sessions/2026-03-04-1-${name}.md`, `# Session — 2026-03-04-1 — ${name}\n${first}\n`);
  addToDoc(clone, `See sessions/2026-03-04-1-${name}.md.`, path);
}
const withoutIndex = (origin) => origin.write('.gitignore', 'INDEX.md\n');

for (const pull of [PULL, 'pull --rebase']) {
  test(`numbers used twice are mended after a ${pull} that went through`, async () => {
    const project = diverged(apart, withoutIndex);
    project.git(pull);
    project.git('mv .compass/architecture/two.md .compass/architecture/moved.md');
    commit(project);
    project.start();
    project.refuses(/already used.*vibecompass reconcile/s, CLOSE);
    project.ok('reconcile');
    await assertReconciled(project, ONE_KEEPS);
    assert.equal(project.git('ls-files', INDEX), '');
    assert.match(project.read('.compass/architecture/moved.md'), /sessions\/2026-03-04-3-two.md/);
    assert.match(project.read('.compass/sessions/2026-03-04-3-two.md'), /^# Session — 2026-03-04-3 —/);
  });
}

test('a merge that was committed with its markers is mended too', async () => {
  const project = diverged((clone, name) => {
    decide(clone, `${name} second`, `After ${cite(decide(clone, `${name} first`), `${name} first`)}.`);
  });
  stops(project, PULL);
  commit(project);
  project.ok('reconcile');
  await assertReconciled(project, ONE_KEEPS);
});

test('a rebase is reconciled at each stop, and once more for what applied cleanly', async () => {
  const project = diverged((clone, name) => {
    work(clone, name, { afterEach: () => commit(clone) });
    clone.write(`src/${name}-late.ts`, `// ${cite('D-002', `${name} first`)}\n`);
  });
  stops(project, 'pull --rebase');
  for (let stop = 0; stop < 2; stop++) {
    assert.ok(project.json('reconcile').runAgain);
    stops(project, 'rebase --continue');
  }
  project.ok('reconcile');
  project.git('rebase --continue');
  assert.match(project.ok('status').stdout, /vibecompass reconcile/);
  assert.deepEqual(project.json('reconcile').staged, ['src/two-late.ts']);
  await assertReconciled(project, ONE_KEEPS);
  project.ok('refresh-decision-index --check');
});

test('work that went on under the old numbers follows a renumbering made elsewhere', async () => {
  const project = diverged();
  const one = project.at('../one');
  stops(one, 'pull --no-rebase ../two main');
  one.ok('reconcile');
  commit(one);
  one.git('push');
  decide(project, 'two third', `After ${cite('D-002', 'two first')}.`);
  project.write('src/third.ts', `// ${cite('D-004', 'two third')}, ${cite('D-003', 'two second')}\n`);
  commit(project);
  stops(project, PULL);
  project.ok('reconcile');
  await assertReconciled(project, [...ONE_KEEPS, 'two third']);
});

test('the same words on both sides keep each side’s meaning, and a successor stays above', () => {
  const project = diverged((clone, name) => {
    decide(clone, 'Same title', name);
    if (name === 'two') decide(clone, 'Successor', 'Yes.', '--supersedes', 'D-002');
    clone.edit(DOC, (text) => text.replace(name === 'one' ? 'What.' : '- Later.', '$&\n\nSee D-002.'));
  });
  stops(project, PULL);
  project.ok('reconcile');
  assert.match(project.read(DOC), /What.\n\nSee D-002.*Later.\n\nSee D-004/s);
  assert.match(
    project.read(LOG),
    /D-002 — Same title.*one.*D-004 — Same title.*two.*D-005 — Successor.*Supersedes:\*\* D-004/s,
  );
});

test('two edits of one prose are left, with every citation around them put right', () => {
  const project = diverged((clone, name) => {
    clone.edit(DOC, (text) => text.replace('How.', cite(decide(clone, name), name)));
    clone.edit(LOG, (text) => text.replace('Why.', name));
    clone.write('src/login.ts', name);
  });
  stops(project, PULL);
  assert.deepEqual(leftBy(project), [`conflict ${DOC}:17`, `conflict ${LOG}:6`]);
  assert.deepEqual(unmerged(project), [DOC, LOG, 'src/login.ts']);
  assert.match(project.read(DOC), /D-003 \{two\}\n=======\nD-002 \{one\}/);
  assert.equal(count(project.read(LOG), '<<<<<<<'), 1);
  assert.match(project.read(LOG), />>>>>>>.*D-002 — one.*D-003 — two/s);
});

test('a citation that could mean either is left and listed', () => {
  const project = diverged((clone, name) => {
    decide(clone, name, 'Yes.', '--target', name);
    clone.write('both.md', 'See D-002.\n');
    if (name === 'two') clone.write('range.md', 'D-001–D-002\n');
    if (name === 'two') clone.write('.compass/architecture/wide.md', utf16(doc({ details: 'D-002' })));
  }, withoutIndex);
  project.git(PULL);
  project.write('later.md', 'D-002?\nD-002 — two\nD-002: one\n');
  commit(project);
  assert.deepEqual(leftBy(project), [
    'not-editable .compass/architecture/wide.md:null',
    'ambiguous-citation both.md:1',
    'ambiguous-citation later.md:1',
    'ambiguous-citation range.md:1',
  ]);
  assert.deepEqual(
    ['both.md', 'later.md', 'range.md'].map((path) => project.read(path)),
    ['See D-002.\n', 'D-002?\nD-003 — two\nD-002: one\n', 'D-001–D-002\n'],
  );
});

test('managed blocks and the Current session block are made anew, and the user’s text merges', () => {
  const session = (name) =>
    `## Current session\n\`\`\`\nDate: ${name}\nWorking on: x\nLast thing completed: x\nBlockers: x\nNext session should: x\n\`\`\`\n`;
  const file = (name, above, below) =>
    `${above}\n\n${session(name)}\n${START}\n${name}\n${END}\n\nRules\n\n${below}\n`;
  const project = diverged(
    (clone, name) =>
      clone.write('CLAUDE.md', name === 'one' ? file(name, 'Top 1', 'End') : file(name, 'Top', 'End 2')),
    (origin) => origin.write('CLAUDE.md', file('base', 'Top', 'End')),
  );
  stops(project, PULL);
  const { resolved, backups } = project.json('reconcile');
  assert.deepEqual([resolved, unmerged(project)], [['CLAUDE.md'], []]);
  assert.match(project.read('CLAUDE.md'), /^Top 1\n.*Date: two.*Project Snapshot.*End 2\n$/s);
  assert.match(project.read(backups[0].copy), /Date: one/);
});

test('an open lane follows its decision, and the user’s unstaged edits stay unstaged', () => {
  const project = diverged((clone, name) => {
    clone.start();
    clone.write(`src/${name}.ts`, `// ${decide(clone, name)}\n`);
    clone.edit('.compass/sessions/active/auth/wip.md', (text) => `${text}- Took D-002.\n`);
  });
  stops(project, PULL);
  project.edit('src/two.ts', (text) => `${text}unfinished\n`);
  project.ok('reconcile');
  assert.equal(project.read('src/two.ts'), '// D-003\nunfinished\n');
  assert.equal(project.git('diff --name-only'), 'src/two.ts');
  assert.match(project.read('.compass/sessions/active/auth/wip.md'), /Took D-003/);
  assert.match(project.close(), /made\n- D-003 — two\n\n/);
});

test('when git fails at any step, every file and the index are as they were', () => {
  const project = diverged();
  stops(project, PULL);
  const state = () => [project.snapshot(), project.git('ls-files --stage')];
  const before = state();
  withoutGit(project).refuses(/git is not on the PATH/, 'reconcile');
  // The first run is the look at other branches, which only warns.
  let nth = 3;
  for (; ; nth++) {
    const result = failingAt(project, nth).run('reconcile');
    if (result.status === 0) break;
    assert.match(result.stderr, /fatal: no luck/);
    assert.deepEqual(state(), before, `run ${nth}`);
  }
  assert.ok(nth > 20);
  assert.deepEqual(unmerged(project), []);
});

test('where history cannot tell the sides apart, it says why and changes nothing', () => {
  Project.demo().refuses(/in no git checkout/, 'reconcile');
  const project = tracked();
  assert.match(project.ok('reconcile').stdout, /Nothing to reconcile/);
  project.write('.compass/decisions/other.md', entry('001', 'Rival'));
  commit(project);
  project.git('clone --depth 1', `file://${project.dir}`, '../shallow');
  const { status, stdout } = project.at('../shallow').run('reconcile');
  assert.match(stdout, /D-001 is also used .* too shallow/);
  assert.deepEqual([status, project.at('../shallow').git('status --porcelain')], [1, '']);
  assert.equal(project.json('reconcile').renumbered[0].title, 'Rival');
});

test('a line that both sides wrote is listed for as long as the merge is stopped', () => {
  const project = diverged((clone, name) => clone.write('both.md', `${decide(clone, 'Same', name)}\n`));
  stops(project, PULL);
  for (let run = 0; run < 2; run++) assert.deepEqual(leftBy(project), ['ambiguous-citation both.md:1']);
  project.ok('refresh-decision-index --check');
});

test('another project in the repository keeps its own numbers', () => {
  const project = diverged((clone, name) => {
    decide(clone, name);
    if (name === 'one') return;
    clone.at('sub').ok('init --name Sub --mode local-only --repo-local sub=.');
    for (const title of ['A', 'B']) clone.write('sub/a.ts', decide(clone.at('sub'), title));
    clone.write('src/a.ts', 'D-002');
  });
  stops(project, PULL);
  const before = project.at('sub').snapshot();
  project.ok('reconcile');
  assert.deepEqual([project.at('sub').snapshot(), project.read('src/a.ts')], [before, 'D-003']);
});
