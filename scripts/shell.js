// What the scripts share.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repo = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs a command in the repository, and exits if it fails. Gives its output if that is piped.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const shell = process.platform === 'win32' && command === 'npm';
  const env = { ...process.env, ...options.env };
  const result = spawnSync(command, args, {
    cwd: repo,
    stdio: 'inherit',
    shell,
    ...options,
    env,
    encoding: 'utf8',
  });
  if (result.status !== 0) {
    const hint = result.error && command !== 'npm' ? ' Building needs Rust: see https://rustup.rs.' : '';
    console.error(`\`${command} ${args.join(' ')}\` failed. ${result.error?.message ?? ''}${hint}`);
    process.exit(1);
  }
  return result.stdout;
}

/**
 * @param {string} command
 * @param {string[]} args
 */
export function output(command, args) {
  return run(command, args, { stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: 1 << 26 }).trim();
}

/**
 * Gives a path under node_modules, installing the dev dependencies first if need be.
 * @param {string} name
 */
export function installed(name) {
  const path = join(repo, 'node_modules', name);
  if (!existsSync(path)) run('npm', ['ci', '--include=dev', '--ignore-scripts'], { stdio: ['ignore', 2, 2] });
  return path;
}

/**
 * Runs a program of the dev dependencies.
 * @param {string} bin Its path under node_modules.
 * @param {string[]} args
 */
export function runTool(bin, args) {
  run(process.execPath, [installed(bin), ...args]);
}
