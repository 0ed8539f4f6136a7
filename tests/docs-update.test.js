import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commit, DOC, inWorktree, LOG, tracked, withGit, workspace } from './support/git.js';
import { CLOSE, doc } from './support/memory.js';
import { ours, reference } from './support/packages.js';
import { assertCovers } from './support/parity.js';
import { Project } from './support/project.js';

const affected = (project, ...flags) =>
  project.json('docs-update', ...flags).architecture.affected.map(({ path }) => /([^/]*)\.md/.exec(path)[1]);
const note = (text) => `# Session — 2026-01-01-1 — Other\n\n## Completed\n- ${text}\n`;

function withDocs(project, lists) {
  for (const [name, files] of Object.entries(lists)) {
    project.write(
      `.compass/architecture/${name}.md`,
      doc({ files, feature: name }).replace('app:src/login.ts', 'none'),
    );
  }
  return project;
}

test('the plan has all that the reference’s has', async () => {
  const project = workspace();
  const inside = inWorktree(project, 'auth', ...'--claim src --feature login'.split(' '));
  project.start('billing', ...'--repo app --claim src/login.ts'.split(' '));
  project.append('Theirs', '--session', 'billing');
  commit(project.at('app'));
  inside.write('src/login.ts', 'changed');
  project.write('api/new.ts', '');
  await new Promise((wake) => setTimeout(wake, 20));
  project.write('.compass/sessions/2026-01-01-1-other.md', note('`app:src/login.ts`'));
  const before = project.snapshot();
  const plan = inside.json('docs-update');
  assert.deepEqual(project.snapshot(), before);
  assertCovers(plan, inside.with({ tool: reference }).json('docs-update'), {
    free: ['reasons', 'entries', 'recommendations'],
  });
  assert.equal(plan.staleness.entries.length, 4);

  const api = await ours.api();
  assert.deepEqual(await api.planDocsUpdate({ cwd: inside.dir }), plan);
  assert.equal(api.renderDocsUpdatePlan(plan), inside.ok('docs-update').stdout);
  assert.deepEqual((await api.continueProjectSession({ cwd: inside.dir })).docsUpdatePlan, plan);
  assert.match(
    inside.ok('continue-session').stderr,
    /Resume staleness: New decision in lane "billing": D-002/,
  );
  const { stdout, stderr } = inside.ok(CLOSE);
  assert.match(stdout, /Affected architecture docs:\n- architecture\/a\/login.md/);
  assert.equal(stderr.match(/Pre-close staleness:/g).length, 4);
});

for (const [opener, flags] of [
  [ours, []],
  [ours, ['--repo', 'app']],
  [reference, []],
]) {
  test(`committed, staged, untracked and renamed files all count (${opener === ours ? 'our' : 'the reference’s'} lane ${flags})`, () => {
    const names = ['committed', 'staged', 'untracked', 'renamed', 'earlier'];
    const project = withDocs(
      Project.demo(),
      Object.fromEntries(names.map((name) => [name, `- \`é/${name} 1.ts\``])),
    );
    project.write('é/renamed 1.ts', 'a long enough text\n');
    project.write('é/earlier 1.ts', '');
    project.ok('sync-agents');
    tracked(project.with({ env: { GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' } }));
    project.with({ tool: opener }).start('auth', ...flags);
    project.write('é/committed 1.ts', '1');
    project.git('mv', 'é/renamed 1.ts', 'moved.ts');
    commit(project);
    project.write('é/staged 1.ts', '2');
    project.git('add .');
    project.write('é/untracked 1.ts', '3');
    assert.deepEqual(affected(project.with({ cwd: 'src' })), names.slice(0, 4).sort());
    assert.match(project.ok('docs-update').stdout, /é\/renamed 1.ts, which was renamed to moved.ts/);
  });
}

test('one matcher serves docs-update, getFileContext, claims and the brief', async () => {
  const project = withDocs(Project.demo(), {
    top: '- package.json',
    folder: '- `app:lib/`',
    pattern: '- `web/**/*.tsx`',
  });
  const [api, model] = [await ours.api(), await project.model()];
  const cases = {
    './package.json': ['top'],
    'packages/core/package.json': [],
    'app:lib\\a.ts': ['folder'],
    'library/a.ts': [],
    [project.path('web/[id]/page.tsx')]: ['pattern'],
    'web/a.css': [],
  };
  const stems = (paths) => paths.map((path) => /([^/]*)\.md/.exec(path)[1]);
  for (const [path, docs] of Object.entries(cases)) {
    assert.deepEqual(affected(project, '--changed', path), docs, path);
    assert.deepEqual(
      stems(api.getFileContext(model, path).owners.map((owner) => owner.component_path)),
      docs,
      path,
    );
    const { markdown } = project.json('brief --task zzz --files', path);
    assert.deepEqual(
      stems(markdown.match(/architecture\/(top|folder|pattern)\.md/)?.slice(0, 1) ?? []),
      docs,
      path,
    );
  }
  project.start('auth', '--claim', 'web', '--feature', 'top');
  assert.deepEqual(affected(project), ['pattern', 'top']);
});

test('only uncovered code asks for a new doc, and a changed doc is affected', () => {
  const project = tracked();
  const plan = (...paths) => project.json('docs-update', ...paths.flatMap((path) => ['--changed', path]));
  const generated = ['CLAUDE.md', '.compass/context.md', 'app:.compass/workflows/lanes.md'];
  assert.deepEqual(plan(...generated, LOG).packageOwnedChanges, generated);
  assert.deepEqual(
    [plan(...generated, LOG), plan('lib/a.ts')].map((each) => each.architecture.needsNewDoc),
    [false, true],
  );
  project.edit(DOC, (text) => text + 'x'.repeat(12_000));
  assert.ok(plan().architecture.affected[0].size.exceedsSoftLimit);
  assert.equal(plan().staleness, null);
});

test('no amount of change is dropped, and a git failure is no empty plan', () => {
  const project = tracked();
  project.start();
  for (let index = 0; index < 5000; index++) project.write(`new/${'n'.repeat(220)}${index}`, '');
  assert.equal(project.json('docs-update').delta.changedFiles.length, 5000);
  const { stdout } = withGit(project, 'echo fatal: no luck >&2; exit 128').ok('docs-update');
  assert.match(stdout, /Warning: .*fatal: no luck/);
  assert.doesNotMatch(stdout, /not-needed/);
});

test('a first commit counts, and a base revision cannot be an option', () => {
  const project = Project.demo();
  project.git('init');
  project.start('auth', '--repo', 'app');
  tracked(project);
  assert.ok(project.json('docs-update').delta.changedFiles.includes('src/login.ts'));
  project.edit(
    '.compass/sessions/active/auth/session.yaml',
    (text) => `${text}base_revisions:\n  app: --output=x\n`,
  );
  assert.match(project.json('docs-update').warnings[0], /not a commit id/);
});

test('staleness names what others did, in any checkout, and nothing of the lane’s own or older', () => {
  const project = tracked();
  project.write('.compass/sessions/2026-01-01-1-old.md', note('`app:src/login.ts`'));
  commit(project);
  const [auth, billing] = ['auth', 'billing'].map((id) => inWorktree(project, id));
  const entries = (checkout) => checkout.json('docs-update').staleness.entries;
  auth.append('Ours');
  assert.deepEqual(entries(auth), []);
  assert.match(entries(billing).join(), /^New decision in lane "auth": D-002 — Ours \(not in this checkout/);

  billing.append('Theirs');
  const later = inWorktree(billing, 'later');
  billing.close('--completed', '`app:src/login.ts`');
  commit(billing);
  project.git('merge billing');
  assert.deepEqual(
    entries(auth).map((entry) => /^\w+ \w+/.exec(entry)[0]),
    ['New decision', 'Repo app', 'New session'],
  );
  assert.deepEqual(
    later.json('docs-update').staleness.newDecisions.map(({ id }) => id),
    [2, 3],
  );
});

test('a decision is new though its number is lower, or the log was empty', () => {
  const project = tracked();
  project.git('switch --create topic');
  project.append('Lower');
  commit(project);
  project.git('switch main');
  project.ok('append-decision --target other.md --title Higher --decision A');
  project.start();
  project.git('checkout topic', LOG);
  assert.deepEqual(project.json('docs-update').decisions.newDecisionIds, [2]);

  const empty = new Project();
  empty.ok('init --name A --mode local-only --repo-local app=.');
  empty.start('auth');
  empty.start('billing');
  empty.append('First', '--session', 'billing');
  assert.deepEqual(empty.json('docs-update --session auth').staleness.newDecisions, [
    { id: 1, path: 'decisions/core.md', laneId: 'billing' },
  ]);
});

test('a decision in any worktree is news, from wherever the lane is resumed', () => {
  const project = tracked();
  project.git('worktree add ../old');
  project.at('../old').append('Before');
  const [, billing] = ['auth', 'billing'].map((id) => inWorktree(project, id));
  billing.append('Since');
  const news = () => billing.ok('continue-session auth').stderr.match(/New decision.*?(?= \()/g);
  assert.deepEqual(news(), ['New decision in lane "billing": D-003 — Since']);
  billing.close();
  assert.deepEqual(news(), ['New decision: D-003 — Since']);
});

test('a mistyped repo is named', () => {
  assert.match(tracked().json('docs-update --changed ap:src/login.ts').warnings[0], /has no repo ap/);
});
