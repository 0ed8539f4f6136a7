// Projects in real git repositories.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from './files.js';
import { doc, entry } from './memory.js';
import { Project } from './project.js';

export const LOG = '.compass/decisions/core.md';
export const INDEX = '.compass/decisions/INDEX.md';
export const DOC = '.compass/architecture/a/login.md';

export function commit(project, message = 'Work') {
  project.git('add --all');
  project.git('commit --allow-empty --message', message);
  return project.git('rev-parse HEAD');
}

function repository(project) {
  project.write('src/login.ts', 'export const login = 1;\n');
  project.write('.gitignore', '.env\nnode_modules/\n');
  project.git('init --initial-branch main');
  commit(project, 'Start');
  return project;
}

/** The default layout: `.compass` is tracked in the one repo. */
export const tracked = (project = Project.demo()) => repository(project);

/** The root stands outside its repos, `app` and `api`. */
export function workspace() {
  const project = new Project();
  project.ok('init --name Demo --mode local-only --repo-local app=app --repo-local api=api --with-claude');
  project.write(DOC, doc());
  project.write(LOG, `# Core\n\n${entry('001', 'First')}`);
  for (const name of ['app', 'api']) repository(project.at(name));
  return project;
}

/** Opens a lane on a branch of its name, and gives its worktree of `app`. */
export function inWorktree(project, id = 'auth', ...flags) {
  const start = `start-session --working-on Login --date 2026-03-04 --repo app --worktree --id ${id} --branch`;
  return project.at(project.json(start, id, ...flags).gitBinding.repos[0].worktreePath);
}

/** Two clones of one bare repository, which `prepare` may add to first. */
export function team(prepare = () => {}) {
  const origin = tracked();
  prepare(origin);
  commit(origin);
  origin.git('clone --bare . ../origin.git');
  return ['one', 'two'].map((name) => {
    origin.git('clone ../origin.git', `../${name}`);
    return origin.at(`../${name}`);
  });
}

/** For a git command that stops at a conflict. */
export function stops(project, words) {
  assert.notEqual(project.tryGit(words).status, 0, `git ${words} went through`);
}

export const unmerged = (project) =>
  project.git('diff --name-only --diff-filter=U').split('\n').filter(Boolean);

/** The same project, where `git` runs this shell text first. `$GIT` is the real one. */
export function withGit(project, script) {
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const path = join(project.home, 'bin/git');
  writeFile(path, `#!/bin/sh\nGIT='${real}'\n${script}\nexec "$GIT" "$@"\n`);
  chmodSync(path, 0o755);
  return project.with({ env: { PATH: `${join(project.home, 'bin')}:${process.env.PATH}` } });
}

/** The same project, where git fails the Nth time that it is run. */
export function failingAt(project, nth) {
  const count = join(project.home, 'git-runs');
  writeFile(count, '');
  return withGit(
    project,
    `echo >> '${count}'; [ $(wc -l < '${count}') = ${nth} ] && echo 'fatal: no luck' >&2 && exit 128`,
  );
}

export const withoutGit = (project) => project.with({ env: { PATH: '/nonexistent' } });
