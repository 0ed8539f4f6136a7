import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ours, reference } from '../support/packages.js';

export const contenders = [
  { name: 'reference', tool: reference },
  { name: 'addon', tool: ours },
  { name: 'wasm', tool: ours },
];

export const median = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];

/** Runs Node to its end. The environment is small, since extra certificates slow every start. */
export function node(engine, args, cwd, temp, variables = {}) {
  const env = { PATH: process.env.PATH, HOME: temp, TMPDIR: temp, VIBECOMPASS_ENGINE: engine, ...variables };
  const start = performance.now();
  const result = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (result.status !== 0) throw new Error(`${engine}: ${args.join(' ')} failed\n${result.stderr}`);
  return { ms: performance.now() - start, stdout: result.stdout, stderr: result.stderr };
}

export function bareStart(temp) {
  const empty = join(temp, 'empty.cjs');
  writeFileSync(empty, '');
  return node('', [empty], temp, temp).ms;
}

export const measure = ({ name, tool }, args, cwd, temp) => node(name, [tool.bin, ...args], cwd, temp).ms;

/** In a run of its own, so that the probe is never timed. */
export function peakMegabytes({ name, tool }, args, cwd, temp) {
  const probe = new URL('peak-memory.cjs', import.meta.url).pathname;
  const { stderr } = node(name, ['--require', probe, tool.bin, ...args], cwd, temp);
  return Math.round(Number(/peak kB (\d+)/.exec(stderr)[1]) / 1024);
}
