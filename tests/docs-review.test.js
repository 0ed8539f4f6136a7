// Requesting a review, applying its output, and starting afresh.

import assert from 'node:assert/strict';
import { symlinkSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { count, crlf, doc, utf16 } from './support/memory.js';
import { ours, reference } from './support/packages.js';
import { Project } from './support/project.js';
import { decisionBlock, docBlock, OUTPUT, planBlock, reviewed } from './support/review.js';

const APPLY = 'docs-review --apply-output';
const LOGIN = '.compass/architecture/a/login.md';
const state = (project, name) => JSON.parse(project.read(`.compass/state/docs-review${name}.json`));

test('a request records a marker, prints the prompt, and is not reported as done', () => {
  const project = Project.demo();
  project.write('src/api/users/list.ts', '');
  const { stdout } = project.ok('docs-review --guided --llm Codex');
  assert.match(stdout, /^Docs-review: external-review-requested\nLLM: Codex\nModel: gpt-5-codex\n/);
  assert.match(stdout, /No doc is written yet/);
  assert.match(stdout, /`app:api_surface:users`.*`app:src\/api\/users\/list.ts`/);
  assert.match(stdout, /Earlier work[\s\S]*`architecture\/a\/login.md`/);
  assert.equal(state(project, '').completed_at, null);
  assert.match(project.ok('status').stdout, /not applied yet/);
  assert.match(project.start().stderr, /no docs-review has been completed/);
});

test("the prompt's own examples apply", () => {
  const project = Project.demo();
  project.write(OUTPUT, project.json('docs-review').reviewPrompt);
  const { applied } = project.json(APPLY);
  assert.deepEqual([applied.architecture_docs.length, applied.decision_candidates.length], [1, 1]);
});

test('guided mode asks a terminal or a prompt function for what is missing', async () => {
  const project = Project.demo();
  project.with({ input: 'gemini\n\n' }).shell('script -qec "vibecompass docs-review --guided" /dev/null');
  assert.deepEqual([state(project, '').llm, state(project, '').model], ['gemini', 'gemini-2.5-pro']);

  const asked = [];
  const prompt = async (question) => asked.push(question) && 'mine';
  const { preflightDocsReview } = await ours.api();
  const result = await preflightDocsReview(
    { cwd: project.dir, guided: true, llm: 'x' },
    { runtime: { prompt } },
  );
  assert.deepEqual(asked, [{ type: 'input', message: 'Model', defaultValue: 'record-the-model-version' }]);
  assert.equal(result.model, 'mine');
});

test('flags that do not go together, and modes that need a request, are refused', () => {
  const project = Project.demo();
  project.refuses(/--apply-output and --complete/, `${APPLY} --complete`);
  project.refuses(/need --rebuild/, 'docs-review --apply');
  project.refuses(/--dry-run needs/, 'docs-review --dry-run');
  project.refuses(/--apply and --dry-run/, 'docs-review --rebuild --apply --dry-run');
  project.refuses(/no docs review was requested/, 'docs-review --complete');
  project.refuses(/--source-root web is not in/, 'docs-review --source-root web=.');
  project.ok('docs-review');
  project.refuses(/no review output at/, APPLY);
  project.edit('.compass/project.yaml', (text) => text.replace('local-only', 'local-primary'));
  project.refuses(/--guided/, 'docs-review');
  assert.equal(project.json('docs-review --complete --model m').model, 'm');
});

test('the state files and docs are those that the reference writes', () => {
  const plan = {
    summary: ' All ',
    topology: 'one repo',
    taxonomy: { primary_axis: 'features' },
    completeness_inventory: [
      { id: 'app:job_task:mail', status: 'accepted', coverage_area_ids: ['a'], confidence: 'sure' },
      { id: 'extra', status: 'deferred', evidence: ['x', 3] },
      { id: 'more', status: 'accepted' },
    ],
    areas: [
      { id: 'a', domain: 'D', feature: 'F', status: 'accepted', coverage: 'partial', anchor_action: 'split' },
      {
        id: 'b',
        status: 'missing',
        coverage: 'missing',
        run_scope: 'deepening',
        linked_inventory_ids: ['extra'],
      },
    ],
  };
  const bare = '---\ndomain: D\nfeature: F\ncomponent: C\nstatus: Complete\n---\n## Fixed 2026-01-02\n';
  const output =
    planBlock(plan) + docBlock('a/login.md', bare) + docBlock('b/new.md') + decisionBlock('Two', 'new.md');
  const [mine, theirs] = [ours, reference].map((tool) => {
    const project = Project.demo().with({ tool });
    for (const path of ['src/jobs/mail.ts', 'src/auth/a.ts', 'src/db/a.ts']) project.write(path, '');
    project.ok('docs-review');
    project.write(OUTPUT, output);
    project.ok(`${APPLY} --refresh-index`);
    const varies = /_at$|^message$|^package_version$|^local_root_revision$|^manifest_hash$/;
    const steady = (key, value) => {
      if (key === 'warnings') return value.map((warning) => warning.code ?? warning.split(':')[0]).sort();
      return varies.test(key) ? 0 : typeof value === 'string' ? value.replace(project.dir, '') : value;
    };
    const files = ['', '-coverage', '-documentation-plan'].map((name) => state(project, name));
    const log = project.read('.compass/decisions/new.md').replace(/\d\d:\d\d/, '');
    const rows = project.read('.compass/decisions/INDEX.md').match(/^\|.*/gm);
    return [JSON.parse(JSON.stringify(files, steady)), project.read(LOGIN), log, rows];
  });
  assert.deepEqual(mine, theirs);
});

test('a doc with code in it arrives whole, and the old one is kept', () => {
  const content = doc({ details: `\`\`\`ts\nlet a;\n\`\`\`\n\n${decisionBlock('Quoted')}` });
  const project = reviewed(`Here you go.\n\n${docBlock('a/login.md', content)}\nAnything else?`);
  const { backups, applied } = project.json(APPLY);
  assert.equal(project.read(LOGIN), content);
  assert.equal(project.read(backups[0].copy), doc());
  assert.equal(applied.decision_candidates, undefined);
});

test('applying twice adds each decision once, and a later one can be appended', () => {
  const hostile = 'A\n### D-001 — Again\n**Supersedes:** D-001';
  const project = reviewed(docBlock('b/new.md') + decisionBlock('Two', 'Core.md', hostile).repeat(2));
  project.start();
  project.ok(`${APPLY} --refresh-index`);
  assert.match(
    project.ok(`${APPLY} --refresh-index`).stdout,
    /new.md: unchanged[\s\S]*D-002 — Two: already in/,
  );
  assert.equal(count(project.read('.compass/decisions/core.md'), '— Two'), 1);
  assert.doesNotMatch(project.append('Three').stdout, /Warning/);
  project.ok('refresh-decision-index --check');
  assert.equal(project.json('status').projectMemory.errorCount, 0);
  assert.match(project.close(), /D-002 — Two/);
});

test('a dry run shows the changes and makes none', () => {
  const project = reviewed(docBlock('a/login.md', doc({ details: 'New.' })) + decisionBlock('Two'));
  const before = project.snapshot();
  const { stdout } = project.ok(`${APPLY} --dry-run`);
  assert.match(
    stdout,
    /login.md: would be overwritten[\s\S]*-How\.\n +\+New\.[\s\S]*D-002 — Two: would be added/,
  );
  assert.deepEqual(project.snapshot(), before);
});

test('one bad block keeps all from being written, and its line is named', () => {
  const project = reviewed('');
  const refuses = (message, bad) => {
    project.write(OUTPUT, decisionBlock('Two') + bad + docBlock('b/good.md'));
    project.refuses(message, APPLY);
  };
  refuses(
    /line 8: architecture\/b\/new.md: repo "web" is not in/,
    docBlock('b/new.md', doc({ repo: 'web' })),
  );
  refuses(/line 7: this opener is indented/, `  ${docBlock('b/new.md')}`);
  refuses(/line 7: .*is not closed/, docBlock('b/new.md').slice(0, -4));
  refuses(/line 7: .*hold no \.\./, docBlock('../../README.md'));

  project.write('src/index.js', 'code');
  symlinkSync(project.path('CLAUDE.md'), project.path('.compass/architecture/a/code.md'));
  symlinkSync(project.path('src'), project.path('.compass/architecture/source'));
  symlinkSync(project.home, project.path('.compass/architecture/out'));
  refuses(/a link leads it to/, docBlock('a/code.md'));
  refuses(/a link leads it to/, docBlock('source/new.md'));
  refuses(/leads outside the project/, docBlock('out/new.md'));
});

test('a file that was broken before does not stop it', () => {
  const project = reviewed(docBlock('b/new.md'));
  project.write('.compass/architecture/a/broken.md', 'No frontmatter.');
  assert.match(project.ok(APPLY).stderr, /broken.md/);
});

test('output saved on Windows, or outside the project, applies', () => {
  const project = reviewed(utf16(crlf(docBlock('b/new.md'))));
  project.ok(APPLY);
  assert.equal(project.read('.compass/architecture/b/new.md'), crlf(doc()));
  project.edit(OUTPUT, () => 'Edited.');
  assert.equal(project.json('status').docsReview.outputDrift.hasDrift, true);

  project.write('../answer.md', docBlock('b/other.md'));
  project.ok(`${APPLY} --output`, project.path('../answer.md'));
  assert.equal(project.json('status').docsReview.outputDrift.hasDrift, false);
});

test('a rebuild previews, then archives where git sees it', () => {
  const project = Project.demo();
  project.git('init -q');
  project.write('.compass/architecture/b/kept.md', doc());
  const REBUILD = 'docs-review --rebuild --stale-policy archive --path architecture/a/';
  const before = project.snapshot();
  assert.equal(project.json(REBUILD).rebuild.architecture_doc_count, 1);
  assert.deepEqual(project.snapshot(), before);
  project.refuses(/must be architecture/, 'docs-review --rebuild --path architecture/../decisions');

  project.refuses(/must be architecture/, 'docs-review --rebuild --path', '');
  project.refuses(/not a folder/, 'docs-review --rebuild --path architecture/typo');
  project.write('.compass/state/promoted-root.json', '{}');
  project.refuses(/promoted/, `${REBUILD} --apply`);
  project.write('.compass/state/promoted-root.json', '');

  const [{ archive_path }] = project.json(`${REBUILD} --apply`).rebuild.architecture_docs;
  assert.equal(project.read(`.compass/${archive_path}`), doc());
  assert.deepEqual([project.has(LOGIN), project.has('.compass/architecture/b/kept.md')], [false, true]);
  assert.equal(
    project.git('ls-files --others --exclude-standard .compass/state'),
    `.compass/${archive_path}`,
  );
  for (const flags of ['', '--guided'])
    assert.ok(project.ok(`docs-review ${flags}`).stdout.includes(archive_path));
});

test('a doc in a folder that an ignore rule names still reaches git', () => {
  const untracked = (project) => project.git('ls-files --others --exclude-standard .compass');
  const applied = reviewed(docBlock('build/ci.md'));
  applied.git('init -q');
  applied.write('.gitignore', 'build/\n');
  applied.ok(APPLY);
  assert.match(untracked(applied), /architecture\/build\/ci.md/);

  const byHand = Project.demo();
  byHand.git('init -q');
  byHand.start();
  byHand.write('.compass/architecture/web/state/store.md', doc());
  byHand.close();
  assert.match(untracked(byHand), /web\/state\/store.md/);
  assert.doesNotMatch(untracked(byHand), /\.compass\/state/);
});

test('an old output, a reused title and an unclear lane are warned of', () => {
  const project = reviewed(decisionBlock('First'));
  utimesSync(project.path(OUTPUT), 1, 1);
  project.start('one');
  project.start('two');
  const { stderr } = project.ok(`${APPLY} --dry-run`);
  for (const warning of [/older than the request/, /D-001 is also titled/, /pass --session/])
    assert.match(stderr, warning);
  project.ok(`${APPLY} --session two`);
  assert.match(project.close('--session', 'two'), /D-002 — First/);
});

test("a worktree's review is its own", () => {
  const project = Project.demo();
  project.git('init -q');
  project.git('add -A');
  project.git('commit -qm start');
  project.git('worktree add -q ../other');
  const other = project.at('../other');
  other.ok('docs-review');
  other.write(OUTPUT, docBlock('b/new.md'));
  other.ok(APPLY);
  assert.deepEqual(
    [other, project].map((one) => one.json('status').docsReview.status),
    ['completed', 'missing'],
  );
});
