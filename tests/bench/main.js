// Times whole processes, ours and the reference's in turn. See docs/speed.md.

import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { makeRoot, SIZES } from '../support/make-root.js';
import { ours } from '../support/packages.js';
import { assertSameReading } from '../support/parity.js';
import { timeDocsReview, timeInChromium } from './docs-review.js';
import { timeInGit } from './in-git.js';
import { contenders, measure, median } from './measure.js';
import { measureImport, rankTasks, summarize } from './quality.js';
import { API_RETRIEVALS, RETRIEVALS, timeRetrieval } from './retrieval.js';
import { API_CALLS, COMMANDS, timeApi, timeCommands } from './workloads.js';

const FLOORS = { addon: { small: 3, usual: 6, large: 10 }, wasm: { small: 1, usual: 2, large: 3 } };
// The most that the addon may take, in bare Node starts.
const RETRIEVAL_CEILINGS = { small: 3, usual: 3, large: 12 };
const ENGINES = Object.keys(FLOORS);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: Object.keys(SIZES).join() },
    topics: { type: 'string' },
    runs: { type: 'string', default: '7' },
    seed: { type: 'string', default: String(Date.now() % 1_000_000) },
  },
});
const runs = Number(values.runs);
const scratch = mkdtempSync(join(tmpdir(), 'vibecompass-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const times = (ratio) => `${ratio.toFixed(1)}x`;
const ms = (duration) => duration.toFixed(duration < 10 ? 1 : 0);

function table(head, rows) {
  console.log(
    ['', ...[head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`), ''].join('\n'),
  );
}

function compare(names, timings) {
  const row = (name) => {
    const against = (engine) =>
      `${ms(timings[engine][name])} (${times(timings.reference[name] / timings[engine][name])})`;
    return [name, ms(timings.reference[name]), ...ENGINES.map(against)];
  };
  table(['ms', 'reference', ...ENGINES], names.map(row));
}

function benchSize(size) {
  const roots = Object.fromEntries(contenders.map(({ name }) => [name, join(scratch, size, name)]));
  for (const root of Object.values(roots)) makeRoot(root, size, Number(values.seed));
  const { timings, peakMb, bareMs } = timeCommands(roots, runs, scratch);

  console.log(`## ${size} (bare Node start: ${ms(bareMs)} ms)`);
  compare(['status, no cache', ...COMMANDS], timings);
  for (const engine of ENGINES) {
    const ratios = COMMANDS.map((name) => timings.reference[name] / timings[engine][name]);
    const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
    const slowest = Math.max(...COMMANDS.map((name) => timings[engine][name]));
    console.log(
      `- ${engine}: geometric mean ${times(mean)} (floor ${FLOORS[engine][size]}x), least ${times(Math.min(...ratios))},`,
      `slowest command ${(slowest / bareMs).toFixed(2)}x a bare start, peak ${peakMb[engine]} MB`,
    );
  }
  console.log(`- reference: peak ${peakMb.reference} MB`);
  const apiTimings = timeApi(roots, scratch);
  compare(API_CALLS, apiTimings);

  const retrieval = timeRetrieval(roots, ENGINES, runs, scratch);
  const cell = (name) => (engine) => {
    const duration = retrieval[engine][name] ?? apiTimings[engine][name];
    return RETRIEVALS.includes(name)
      ? `${ms(duration)} (${times(duration / retrieval.bareMs)} bare)`
      : ms(duration);
  };
  console.log(
    `Bare Node start: ${ms(retrieval.bareMs)} ms; ceiling for the addon ${RETRIEVAL_CEILINGS[size]}x`,
  );
  table(
    ['ms', ...ENGINES],
    [...RETRIEVALS, ...API_RETRIEVALS].map((name) => [name, ...ENGINES.map(cell(name))]),
  );
}

function benchInGit() {
  const results = ENGINES.map((engine) => timeInGit(engine, runs, Number(values.seed), scratch));
  const cell =
    (at) =>
    ({ rows, bareMs }) => {
      const { ms: total, gitMs } = rows[at];
      return `${ms(total)}, git ${ms(gitMs)} (${((total - gitMs) / bareMs).toFixed(2)}x bare without git)`;
    };
  console.log(`## usual, in a repository of 20,000 files (bare Node start: ${ms(results[0].bareMs)} ms)`);
  console.log('Ceilings for the addon: lane-env 1.5x, docs-update and continue-session 3x');
  table(
    ['ms', ...ENGINES],
    results[0].rows.map(({ name }, at) => [name, ...results.map(cell(at))]),
  );
}

async function benchDocsReview() {
  const { timings, bareMs } = await timeDocsReview(runs, Number(values.seed), scratch);
  console.log(`## docs-review, usual (bare Node start: ${ms(bareMs)} ms)`);
  console.log('The inventory is of 100,000 files (ceiling 2,000 ms), of which the reference reads 2,000.');
  compare(['request', 'apply', 'inventory'], timings);
  const { first, second, usual } = await timeInChromium();
  console.log(
    `A 200 KB proposal in Chromium (ceiling 10 ms): ${ms(usual)} ms; first ${ms(first)}, second ${ms(second)}\n`,
  );
}

async function benchCorpus(name, root) {
  await assertSameReading(root);
  const status = (contender) =>
    median(
      Array.from({ length: runs }, () => measure(contender, ['status', '--root', root], scratch, scratch)),
    );
  const { decisions } = await (await ours.api()).loadProjectReadModel(root);
  console.log(`## ${name}: ${decisions.length} decisions, read as the reference reads them`);
  compare(
    ['status'],
    Object.fromEntries(contenders.map((contender) => [contender.name, { status: status(contender) }])),
  );
}

async function benchQuality(corpora, names) {
  const outcomes = {};
  for (const name of names) outcomes[name] = await rankTasks(join(corpora, name));
  outcomes.pooled = Object.values(outcomes).flat();
  const row = ([name, list]) => {
    const { tasks, topFive, reciprocalRank, noMatch } = summarize(list);
    return [name, tasks, `${(100 * topFive).toFixed(1)}%`, reciprocalRank.toFixed(3), noMatch];
  };
  console.log('## Retrieval (floors, pooled: 91% and 0.82)');
  table(
    ['', 'tasks', 'in the first five', 'mean reciprocal rank', 'no-match'],
    Object.entries(outcomes).map(row),
  );

  console.log('## Import (floor: 90% of the listed links)\n');
  for (const name of names) {
    const { records, decisions, findings, listed, missed, unlisted } = await measureImport(
      join(corpora, name),
      join(scratch, `import-${name}`),
    );
    console.log(
      `- ${name}: ${decisions} decisions of ${records} records, ${findings} scan findings,`,
      `${listed - missed.length} of ${listed} links; missed: ${missed.join(', ') || 'none'}; unlisted: ${unlisted.join(', ') || 'none'}`,
    );
  }
}

console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, seed ${values.seed}, median of ${runs}\n`,
);
for (const size of values.sizes.split(',').filter(Boolean)) {
  benchSize(size);
}
const topics = { git: benchInGit, 'docs-review': benchDocsReview };
for (const topic of values.topics?.split(',') ?? Object.keys(topics)) await topics[topic]?.();
for (const corpora of positionals.map((folder) => resolve(process.env.INIT_CWD ?? '.', folder))) {
  const names = readdirSync(corpora).filter((name) => existsSync(join(corpora, name, 'root')));
  for (const name of names) await benchCorpus(name, join(corpora, name, 'root'));
  await benchQuality(corpora, names);
}
