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
  inside.write('.gitignore', '.env\nnode_modules/\ndata/\n');
  commit(inside);
  const files = ['.env', 'data/é b.db', 'src/build/.env', 'src/login.ts'];
  inside.git('update-index --assume-unchanged src/login.ts');
  for (const name of [...files, 'node_modules/a/index.js']) inside.write(name, name);
  const { archivePath } = project.json('close-session --abandon');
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

test('a lane whose worktree is gone closes in the main checkout', () => {
  const project = tracked();
  project.git('worktree remove', inWorktree(project).dir);
  const { sessionFilePath, worktreeCleanup } = project.json(CLOSE);
  assert.ok(sessionFilePath.startsWith(project.root) && worktreeCleanup.containerRemoved);
});
