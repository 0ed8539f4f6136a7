// Measures retrieval and import on real decision records. See docs/retrieval.md.

import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decisionId } from '../support/make-root.js';
import { ours } from '../support/packages.js';
import { node } from './measure.js';

const readRows = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);

/** In the order in which a reader meets them, successors included. */
const decisionsShown = (markdown) => [
  ...new Set(Array.from(markdown.matchAll(/^(?:### | {2}- )(D-\d+) — /gm), ([, id]) => id)),
];

/** For each task, the place of the first relevant decision in its brief, or Infinity. */
export async function rankTasks(corpus) {
  const { buildSessionBrief, renderBrief } = await ours.api();
  const outcomes = [];
  for (const { task, files, relevant } of readRows(join(corpus, 'tasks.jsonl'))) {
    const brief = await buildSessionBrief({ rootDir: join(corpus, 'root'), task, files });
    const at = decisionsShown(renderBrief(brief)).findIndex((id) => relevant.includes(id));
    outcomes.push({ rank: at < 0 ? Number.POSITIVE_INFINITY : at + 1, status: brief.status });
  }
  return outcomes;
}

export function summarize(outcomes) {
  const mean = (value) => outcomes.reduce((sum, outcome) => sum + value(outcome), 0) / outcomes.length;
  return {
    tasks: outcomes.length,
    topFive: mean(({ rank }) => Number(rank <= 5)),
    reciprocalRank: mean(({ rank }) => 1 / rank),
    noMatch: outcomes.filter(({ status }) => status === 'no-match').length,
  };
}

/** Imports the corpus's records into a new root in `folder`. */
export async function measureImport(corpus, folder) {
  const { loadProjectReadModel, scanProjectMemory } = await ours.api();
  mkdirSync(folder, { recursive: true });
  const run = (...args) => node('addon', [ours.bin, ...args], folder, folder).stdout;
  run('init', '--name', 'Corpus', '--mode', 'local-only', '--repo-local', 'app=.');
  const report = JSON.parse(run('import-adr', join(corpus, 'adr'), '--json'));

  const root = join(folder, '.compass');
  const { errors, warnings } = await scanProjectMemory(root);
  const { decisions, decision_lineage } = await loadProjectReadModel(root);
  const found = decision_lineage.relations
    .filter(({ relation }) => relation === 'supersedes' || relation === 'amends')
    .map(
      (row) => `${decisionId(row.source_decision_id)} ${row.relation} ${decisionId(row.target_decision_id)}`,
    );
  const listed = readRows(join(corpus, 'lineage.jsonl')).map(
    (row) => `${row.newer} ${row.relation} ${row.older}`,
  );
  const files = readdirSync(join(corpus, 'adr'), { recursive: true }).filter((name) => name.endsWith('.md'));
  return {
    records: files.length - report.skipped.length,
    decisions: decisions.length,
    findings: errors.length + warnings.length,
    listed: listed.length,
    missed: listed.filter((link) => !found.includes(link)),
    unlisted: [...new Set(found)].filter((link) => !listed.includes(link)),
  };
}
