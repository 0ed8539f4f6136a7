// A day's commands, run on each contender's own copy of one root.

import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bareStart, contenders, measure, median, node, peakMegabytes } from './measure.js';

export const COMMANDS = [
  'start-session',
  'status',
  'list-sessions',
  'append-decision',
  'sync-agents',
  'close-session',
];
export const API_CALLS = [
  'scanProjectMemory',
  'loadProjectReadModel',
  'getProjectStatus',
  'planDocsUpdate',
  '100 x getFileContext',
];

function round(root, number) {
  const entry = `### D-NEXT — Choice ${number}\n**Timestamp:** 2027-01-01 10:00\n**Decision:** A.\n**Rationale:** B.\n`;
  writeFileSync(join(root, 'entry.md'), entry);
  const target = readdirSync(join(root, '.compass/decisions')).find((name) => name !== 'INDEX.md');
  const checkpoints = ['--architecture-docs', '--decision-log', '--session-maintenance'].flatMap((flag) => [
    flag,
    'updated',
  ]);
  const flags = {
    'start-session': ['--id', `lane-${number}`, '--working-on', 'Timing'],
    'append-decision': ['--target', target, '--entry', 'entry.md'],
    'close-session': ['--title', `Round ${number}`, '--completed', 'A', '--next-step', 'B', ...checkpoints],
  };
  return COMMANDS.map((name) => [name, ...(flags[name] ?? [])]);
}

const medians = (samples) =>
  Object.fromEntries(Object.entries(samples).map(([name, list]) => [name, median(list)]));
const byContender = (make) =>
  Object.fromEntries(contenders.map((contender) => [contender.name, make(contender)]));

export function timeCommands(roots, runs, temp) {
  const samples = byContender(() => Object.fromEntries(COMMANDS.map((name) => [name, []])));
  const uncached = byContender((contender) => {
    const status = () => measure(contender, ['status'], roots[contender.name], temp);
    return [status(), status(), status()];
  });
  // This first round has no cache, so it needs the most memory, and leaves the root in everyday state.
  const peakMb = byContender((contender) => {
    const root = roots[contender.name];
    const commands = [['status'], ['sync-agents', '--adopt-existing'], ...round(root, 0)];
    return Math.max(...commands.map((args) => peakMegabytes(contender, args, root, temp)));
  });

  const bare = [];
  for (let number = 1; number <= runs; number++) {
    for (const contender of contenders) {
      for (const args of round(roots[contender.name], number)) {
        samples[contender.name][args[0]].push(measure(contender, args, roots[contender.name], temp));
      }
      bare.push(bareStart(temp));
    }
  }
  const timings = byContender(({ name }) =>
    medians({ ...samples[name], 'status, no cache': uncached[name] }),
  );
  return { timings, peakMb, bareMs: median(bare) };
}

export function timeApi(roots, temp) {
  const script = fileURLToPath(new URL('api-calls.js', import.meta.url));
  return byContender(({ name, tool }) => {
    const { stdout } = node(name, [script, tool.apiUrl, join(roots[name], '.compass')], temp, temp);
    return medians(JSON.parse(stdout));
  });
}
