// The programs that the tests need beyond Node, Rust and git.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from './shell.js';

/**
 * Gives the path of the first of these programs. If there is none, installs Debian's package.
 * @param {string[]} names
 * @param {string} debianPackage
 * @returns {string}
 */
function findOrInstall(names, debianPackage) {
  if (!find(names) && find(['apt-get'])) {
    const asRoot = process.getuid?.() === 0 ? [] : ['sudo'];
    for (const args of [['update'], ['install', '--yes', '--no-install-recommends', debianPackage]]) {
      const [command, ...rest] = [
        ...asRoot,
        'env',
        'DEBIAN_FRONTEND=noninteractive',
        'apt-get',
        '-qq',
        ...args,
      ];
      run(command, rest);
    }
  }
  const found = find(names);
  if (!found) throw new Error(`This needs ${names[0]} on the PATH.`);
  return found;
}

export function findChromium() {
  return process.env.CHROMIUM || findOrInstall(['chromium', 'chromium-browser', 'google-chrome'], 'chromium');
}

/** @param {string[]} names */
function find(names) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}
