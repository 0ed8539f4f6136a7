// A worktree goes only when nothing in it would be lost.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { commit, inWorktree, tracked, withoutGit, workspace } from './support/git.js';
import { CLOSE } from './support/memory.js';

const RECORD = '.compass/sessions/active/auth/session.yaml';

const reasons = {
  dirty: (inside) => inside.write('new.ts', ''),
  'cwd-inside': (inside) => inside,
  'status-unknown': (_, project) => withoutGit(project),
  'git-refused': (inside) => void inside.git('worktree lock .'),
  'container-unverified': (inside) =>
    inside.edit('../.vibecompass-lane.yaml', (text) => text.replace('token: "', 'token: "x')),
  'not-absolute': (inside, project) => project.edit(RECORD, (text) => text.replace(inside.dir, 'app')),
  'outside-container': (inside, project) =>
    project.edit(RECORD, (text) => text.replace(inside.dir, project.path('app'))),
  'no-source-recorded': (_, project) =>
    project.edit(RECORD, (text) => text.replace(/worktree_sources:\n.*\n/, '')),
  'in-use': (inside) => void inside.start('second'),
  'unreachable-commit'(inside) {
    inside.git('checkout --detach');
    commit(inside);
  },
};

for (const [reason, bringAbout] of Object.entries(reasons)) {
  test(`a worktree is kept whole when ${reason}`, () => {
    const project = workspace();
    const inside = inWorktree(project);
    inside.write('.env', 'KEY=1');
    const closer = bringAbout(inside, project) ?? project;
    const before = inside.snapshot();
    const { worktreeCleanup, warnings } = closer.json(CLOSE, '--session', 'auth');
    assert.deepEqual(
      worktreeCleanup.surviving.map((kept) => kept.reason),
      [reason],
    );
    assert.match(warnings.join(), /was kept/);
    assert.deepEqual(inside.snapshot(), before);
    assert.ok(worktreeCleanup.markerKept && inside.has('../.vibecompass-lane.yaml'));
  });
}

test('what git does not hold goes to the archive, but for build output', () => {
  const project = workspace();
  const inside = inWorktree(project);
  inside.write('src/build/tool.ts', '');
  inside.write('web/package.json', '{}');
  inside.write('.gitignore', '.env\nnode_modules/\ndata/\ndist\nout\n');
  commit(inside);
  const files = ['.env', 'data/é b.db', 'deploy/out/a.csv', 'dist/.env', 'src/build/.env', 'src/login.ts'];
  inside.git('update-index --assume-unchanged src/login.ts');
  for (const name of [...files, 'node_modules/a/index.js', 'dist/a.js', 'web/dist/a.js'])
    inside.write(name, name);
  const { archivePath, worktreeCleanup } = project.json('close-session --abandon');
  assert.deepEqual(worktreeCleanup.removed[0].deletedBuildFolders, ['dist', 'node_modules', 'web/dist']);
  const saved = Object.entries(project.at(`${archivePath}/ignored/app`).snapshot()).filter(
    ([, text]) => text,
  );
  assert.deepEqual(saved.map(([name]) => name).sort(), files);
  assert.ok(!project.has(inside.dir));
});

test('close prints the one command that removes a kept worktree', () => {
  const project = tracked();
  const inside = inWorktree(project);
  inside.write('.env', 'KEY=1');
  project.refuses(/still open/, 'remove-worktree auth');
  const { stdout } = project.ok(CLOSE);
  const [command] = /vibecompass remove-worktree .*/.exec(stdout);
  assert.match(project.shell(command).stderr, /uncommitted changes.*2026-03-04-1-login.md/);
  project.refuses(
    /an earlier lane.*remove-worktree auth/s,
    'start-session --id auth --working-on A --repo app --branch b --worktree',
  );

  assert.match(inside.append('An afterthought').stdout, /Appended D-002/);
  const tip = commit(inside);
  assert.match(inside.shell(command).stdout, /saved the ignored .*\.env/);
  assert.equal(project.read('.compass/state/closed-lanes/2026-03-04-1-auth/ignored/app/.env'), 'KEY=1');
  assert.ok(!project.has('../app.worktrees'));
  assert.equal(project.git('rev-parse auth'), tip);
  project.refuses(/no closed lane "auth" has a worktree/, 'remove-worktree auth');
});

test('a kept worktree can be removed after its lane’s archive was deleted', () => {
  const project = tracked();
  const inside = inWorktree(project);
  inside.close();
  commit(inside);
  rmSync(project.path('.compass/state'), { recursive: true });
  inside.ok('remove-worktree auth');
  assert.ok(!project.has('../app.worktrees'));
});

test('a repository among the build output is archived, and a worktree there keeps its host', () => {
  const project = tracked();
  const inside = inWorktree(project);
  const nested = inside.at('node_modules/fork');
  nested.git('init');
  const tip = commit(nested);
  inside.git('worktree add node_modules/pages');
  const { archivePath, worktreeCleanup } = project.json('close-session --abandon');
  assert.match(worktreeCleanup.surviving[0].message, /node_modules\/pages is inside/);
  inside.git('worktree remove node_modules/pages');
  assert.equal(project.json('remove-worktree auth').worktreeCleanup.removed[0].archivedFiles.length, 1);
  assert.equal(project.at(`${archivePath}/ignored/app/node_modules/fork`).git('rev-parse HEAD'), tip);
});

test('a worktree with a submodule goes once that holds nothing of its own', () => {
  const project = tracked();
  const inside = inWorktree(project);
  inside.git('-c protocol.file.allow=always submodule add', tracked().dir, 'lib');
  const lib = inside.at('lib');
  lib.write('.env', 'KEY=1');
  commit(lib);
  commit(inside);
  const { archivePath, worktreeCleanup } = project.json('close-session --abandon');
  assert.match(worktreeCleanup.surviving[0].message, /submodule lib has a commit that is not pushed/);
  lib.git('push origin HEAD:refs/heads/saved');
  project.ok('remove-worktree auth');
  assert.equal(project.read(`${archivePath}/ignored/app/lib/.env`), 'KEY=1');
});

test('a lane whose worktree is gone closes in the main checkout, with its branch’s work', () => {
  const project = tracked();
  const inside = inWorktree(project);
  inside.append('On the branch');
  inside.write('src/login.ts', 'changed');
  commit(inside);
  project.git('worktree remove', inside.dir);
  const { stdout, stderr } = project.ok('continue-session');
  assert.ok(/worktree .* is gone/.test(stderr) && !stdout.includes('cd '));
  const { sessionFilePath, worktreeCleanup, docsUpdatePlan } = project.json(CLOSE);
  assert.ok(sessionFilePath.startsWith(project.root) && worktreeCleanup.containerRemoved);
  assert.match(project.read(sessionFilePath), /D-002 — On the branch/);
  assert.ok(docsUpdatePlan.delta.changedFiles.includes('app:src/login.ts'));
});
