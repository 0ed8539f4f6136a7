// Times the commands that read all the memory's text. The reference has none of them.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ours } from '../support/packages.js';
import { bareStart, median, node } from './measure.js';

export const RETRIEVALS = ['brief', 'search', 'show'];
export const API_RETRIEVALS = ['buildSessionBrief', 'searchProjectMemory', '100 x getDecisionLineage'];

/** Each run asks about another doc: a sentence of it, and a file that it lists. */
function commands(root, run) {
  const folder = join(root, '.compass/architecture');
  const docs = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.md'));
  const text = readFileSync(join(folder, docs[run % docs.length]), 'utf8');
  const [, task, file] = /## Description\n(.*?\.).*## Involved files\n- `(.*?)`/s.exec(text);
  return [
    ['brief', '--task', task, '--files', file],
    ['search', ...task.split(' ').slice(0, 5)],
    ['show', String(1 + (run % 30))],
  ];
}

export function timeRetrieval(roots, engines, runs, temp) {
  const samples = [];
  for (let run = 0; run < runs; run++) {
    for (const engine of engines) {
      samples.push({ name: 'bare', ms: bareStart(temp) });
      for (const args of commands(roots[engine], run)) {
        samples.push({
          engine,
          name: args[0],
          ms: node(engine, [ours.bin, ...args], roots[engine], temp).ms,
        });
      }
    }
  }
  const typical = (engine, name) =>
    median(samples.filter((sample) => sample.engine === engine && sample.name === name).map(({ ms }) => ms));
  const timings = (engine) => Object.fromEntries(RETRIEVALS.map((name) => [name, typical(engine, name)]));
  return {
    bareMs: typical(undefined, 'bare'),
    ...Object.fromEntries(engines.map((engine) => [engine, timings(engine)])),
  };
}
