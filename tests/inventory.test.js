// The source inventory that a docs review starts from.

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { ours, reference } from './support/packages.js';
import { Project } from './support/project.js';
import { seeded } from './support/random.js';

function inventory(project, ...flags) {
  project.ok('docs-review', ...flags);
  return JSON.parse(project.read('.compass/state/docs-review-source-inventory.json'));
}

const paths = ({ items }) => items.flatMap(({ evidence }) => evidence.map(({ path }) => path));

test('random paths get the ids that the reference gives them', () => {
  const random = seeded(5);
  const pick = (words) => random.pick(words.split(' '));
  const folders =
    'src app pages api API (shop) @modal [id] [...all] v1.2 jobs worker db migrations screens Home config fonts ' +
    'cli auth integrations stripe lib .github workflows my_thing é';
  const files =
    'page.tsx route.ts stripe.ts LoginScreen.tsx schema.sql Dockerfile next.config.js .env a.b.ts [x].ts';
  const project = Project.demo();
  for (let made = 0; made < 1500; made++) {
    const above = Array.from({ length: random.between(0, 4) }, () => pick(folders));
    project.write([...above, pick(files)].join('/'), '');
  }
  const [mine, theirs] = [ours, reference].map((tool) =>
    inventory(project.with({ tool })).items.flatMap(({ id, confidence, evidence }) =>
      evidence.flatMap(({ path, tags }) =>
        path.includes('.compass') ? [] : `${path} ${id} ${confidence} ${tags}`,
      ),
    ),
  );
  assert.ok(mine.length > 700);
  assert.deepEqual([...new Set(mine).symmetricDifference(new Set(theirs))], []);
});

test('it leaves out what git ignores, with or without a repository', () => {
  const project = Project.demo();
  project.write('.gitignore', '\ufeff*.gen.ts\r\n!keep.gen.ts\r\n/api/out/\r\n{a,b}.ts\r\napi/**/deep\r\n');
  project.write('api/web/.gitignore', '*\n!*.css\n');
  const names = 'a.ts x.gen.ts keep.gen.ts out/a.ts x/out/a.ts x/y/deep/a.ts web/a.ts web/a.css {a,b}.ts';
  for (const name of names.split(' ')) project.write(`api/${name}`, '');
  const found = () =>
    paths(inventory(project))
      .map((path) => path.slice('app:'.length))
      .sort();
  const withoutGit = found();
  project.git('init -q');
  const listed = () => project.git('ls-files --others --exclude-standard api').split('\n');
  assert.deepEqual(withoutGit, listed());
  project.write('.git/info/exclude', 'a.css\na.ts\n');
  assert.deepEqual(found(), listed());
});

test('it has no cap, skips build output and the memory, and warns of what it cannot use', () => {
  const project = Project.demo();
  for (let at = 0; at < 2100; at++) project.write(`src/jobs/many/${at}.rs`, '');
  for (const path of [
    'Cargo.toml',
    'src/main.rs',
    'target/api/a.rs',
    'env/pyvenv.cfg',
    'env/api/a.py',
    'api/a.PNG',
  ]) {
    project.write(path, '');
  }
  project.write('api/big.json', 'x'.repeat(262_145));
  symlinkSync(project.home, project.path('out'));
  symlinkSync('nowhere', project.path('broken'));
  const { items, warnings } = inventory(project);
  assert.deepEqual(
    items.map(({ id, evidence }) => `${id} ${evidence.length}`),
    ['app:entry_point:app 1', 'app:job_task:many 2100', 'app:module:jobs 2100', 'app:package:app 1'],
  );
  assert.deepEqual(
    warnings.map(({ code, path }) => `${code} ${path}`),
    [
      'binary_file_skipped api/a.PNG',
      'large_file_skipped api/big.json',
      'symlink_skipped broken',
      'symlink_escapes_root out',
    ],
  );
  assert.match(
    project.shell('script -qec "vibecompass docs-review" /dev/null').stdout,
    /Scanning app: \d+ files/,
  );
  assert.doesNotMatch(project.ok('docs-review').stderr, /Scanning/);
});

test('a folder outside the project is read only if it is a checkout, or the user names it', () => {
  const project = Project.demo();
  project.write('../private/api/plans/a.ts', '');
  project.edit('.compass/project.yaml', (text) => text.replace('path: .', 'path: ../private'));
  assert.match(project.ok('docs-review').stderr, /source_unavailable: .*outside the project/);
  assert.deepEqual(paths(inventory(project)), []);
  assert.deepEqual(paths(inventory(project, '--source-root', 'app=../private')), ['app:api/plans/a.ts']);
  project.at('../private').git('init -q');
  assert.deepEqual(paths(inventory(project)), ['app:api/plans/a.ts']);
});

test('a repo declared by its remote is found where the memory is, from any folder', () => {
  const project = new Project();
  project.git('init -q');
  project.ok('init --name Demo --mode local-only --repo app=https://example.invalid/app.git');
  project.write('app/api/a/route.ts', '');
  assert.deepEqual(paths(inventory(project.with({ cwd: 'app' }))), ['app:app/api/a/route.ts']);
});
