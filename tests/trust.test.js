// A cloned repository is untrusted input.

import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { snapshot } from './support/files.js';
import { CLOSE, doc, entry } from './support/memory.js';
import { Project } from './support/project.js';

function link(project, name, target) {
  rmSync(project.path(name), { recursive: true, force: true });
  symlinkSync(project.path(target), project.path(name));
}

test('a link out of the project is not read until the user confirms it', () => {
  const project = Project.demo();
  project.write('../outside/doc.md', doc({ status: 'PRIVATE' }));
  link(project, '.compass/architecture/linked.md', '../outside/doc.md');
  const { stdout } = project.ok('status');
  assert.doesNotMatch(stdout, /PRIVATE/);
  assert.match(stdout, /linked\.md leads outside the project.*vibecompass trust/);

  const before = project.snapshot();
  project.ok('trust ../outside');
  assert.deepEqual(project.snapshot(), before);
  assert.match(project.ok('status').stdout, /PRIVATE/);
});

test('no link makes a command write outside the project, or under .git', () => {
  const files = ['CLAUDE.md', '.compass/context.md', '.compass/.gitignore', '.compass/decisions/core.md'];
  const derived = ['decisions/INDEX.md', 'state/manifest.json', 'state/current-session.md'];
  const folders = [
    '.github',
    '.compass/state',
    '.compass/sessions',
    '.compass/decisions',
    '.compass/workflows',
  ];
  const commands = [
    'start-session --id auth --working-on A',
    'append-decision --target core.md --title A --decision B',
    CLOSE,
    'sync-agents --adopt-existing',
    'refresh-workflow --apply',
  ];
  const names = [...files, ...derived.map((name) => `.compass/${name}`), ...folders];
  for (const [index, name] of names.entries()) {
    const project = Project.demo();
    const place = index % 2 ? '../outside' : '.git/hooks';
    project.write(`${place}/file`, entry('001', 'Theirs'));
    link(project, name, folders.includes(name) ? place : `${place}/file`);
    const before = snapshot(project.path(place));
    for (const command of commands) assert.doesNotMatch(project.run(command).stderr, /panic|unreachable/);
    assert.deepEqual(snapshot(project.path(place)), before, name);
  }
});

test('a cloned lane marker cannot steer a command into another project', () => {
  const victim = Project.demo();
  victim.start();
  const clone = new Project();
  clone.write(
    '.vibecompass-lane.yaml',
    `format_version: 1\nlane_id: auth\nmemory_root: "${victim.root}"\ntoken: "guess"\n`,
  );
  const before = victim.snapshot();
  clone.refuses(/\.vibecompass-lane\.yaml points to/, CLOSE);
  assert.deepEqual(victim.snapshot(), before);
});

test('a cloned lane cannot have a folder deleted as its temp folder', () => {
  const project = Project.demo();
  project.start();
  project.write('../auth/keep.txt', 'Mine.');
  project.edit('.compass/sessions/active/auth/session.yaml', (text) =>
    text.replace(/tmp_dir: .*/, `tmp_dir: "${project.path('../auth')}"`),
  );
  assert.match(project.ok(CLOSE).stderr, /was kept/);
  assert.equal(project.read('../auth/keep.txt'), 'Mine.');
});

test('text from a file cannot drive the terminal', () => {
  const project = Project.demo('--name', 'A\x1b]0;owned\x07');
  project.start('auth', '--working-on', '\x1b[2J\x9b');
  for (const command of ['status', 'status --json', 'list-sessions', 'list-sessions --json']) {
    assert.doesNotMatch(project.ok(command).stdout.replaceAll('\n', ''), /\p{Cc}/u);
  }
});
