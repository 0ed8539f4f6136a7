// Times the commands that use git, on the usual root inside a repository of 20,000 files.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/files.js';
import { makeRoot } from '../support/make-root.js';
import { CLOSE } from '../support/memory.js';
import { ours } from '../support/packages.js';
import { bareStart, median, node } from './measure.js';

const FILES = 20_000;
const source = (number) => `src/part-${number % 400}/file-${number}.ts`;
const start = (id) => `start-session --id ${id} --working-on Timing --repo app`;
const append = (title) => `append-decision --target timing.md --title ${title} --decision A. --rationale B.`;

function git(cwd, words) {
  const settings = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', '-c', 'gc.auto=0'];
  execFileSync('git', [...settings, ...words.split(' ')], { cwd, stdio: 'pipe' });
}

function commit(cwd) {
  git(cwd, 'add --all');
  git(cwd, 'commit --quiet --message Work');
}

/** A lane's usual traces: files committed, renamed, edited and untracked. */
function work(cwd, name) {
  for (let number = 0; number < 20; number++) writeFile(join(cwd, source(number)), `// ${name}\n`);
  git(cwd, `mv ${source(20)} src/${name}.ts`);
  commit(cwd);
  for (let number = 30; number < 35; number++) writeFile(join(cwd, source(number)), `// ${name}\n`);
  writeFile(join(cwd, 'src/untracked.ts'), '');
  // Git rereads each file that is as young as its index, which it would not a second later.
  execFileSync('sleep', ['1']);
  git(cwd, 'status');
}

/** Gives rows of `{ name, ms, gitMs }`, and the bare start beside them. */
export function timeInGit(engine, runs, seed, temp) {
  const main = join(temp, 'in-git', engine, 'app');
  const trace = join(temp, 'git-trace');
  const samples = new Map();
  const bare = [];
  const vibecompass = (cwd, words, env) => node(engine, [ours.bin, ...words.split(' ')], cwd, temp, env);

  function time(name, cwd, words) {
    writeFileSync(trace, '');
    const { ms, stdout } = vibecompass(cwd, words, { GIT_TRACE2_EVENT: trace });
    const events = readFileSync(trace, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
    // A session id with a slash is that of git's own child.
    const exits = events.filter(({ event, sid }) => event === 'atexit' && !sid.includes('/'));
    const gitMs = exits.reduce((sum, exit) => sum + 1000 * exit.t_abs, 0);
    samples.getOrInsert(name, []).push({ ms, gitMs });
    bare.push(bareStart(temp));
    return stdout;
  }

  function timeEveryday(place, cwd) {
    for (let run = 0; run < runs; run++) {
      for (const words of ['lane-env', 'docs-update', 'continue-session', append(`${place}-${run}`)]) {
        time(`${words.split(' ')[0]}, ${place}`, cwd, words);
      }
    }
  }

  makeRoot(main, 'usual', seed);
  for (let number = 0; number < FILES; number++) writeFile(join(main, source(number)), `// ${number}\n`);
  git(main, 'init --quiet --initial-branch main');
  commit(main);
  for (let number = 0; number < 20; number++) git(main, `branch old-${number}`);

  const opened = time('start-session --worktree', main, `${start('apart')} --branch apart --worktree --json`);
  const worktree = JSON.parse(opened).gitBinding.repos[0].worktreePath;
  work(worktree, 'moved');
  timeEveryday('worktree', worktree);
  time('close-session', worktree, CLOSE);
  commit(worktree);

  time('start-session', main, start('here'));
  work(main, 'moved');
  timeEveryday('main', main);

  // Another clone would have taken the same numbers.
  writeFile(
    join(worktree, '.compass/decisions/rival.md'),
    readFileSync(join(main, '.compass/decisions/timing.md'), 'utf8').replaceAll('main-', 'rival-'),
  );
  commit(worktree);
  commit(main);
  git(main, 'merge --quiet --no-edit --strategy-option=ours apart');
  time('reconcile', main, 'reconcile');

  const typical = (list, key) => median(list.map((sample) => sample[key]));
  const rows = [...samples].map(([name, list]) => ({
    name,
    ms: typical(list, 'ms'),
    gitMs: typical(list, 'gitMs'),
  }));
  return { rows, bareMs: median(bare) };
}
