// Builds and packs the package, and installs the tarball outside the checkout, as a user would.

import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { output, repo, run } from './shell.js';

/** Gives the folder that it is installed in, which lasts until this process ends. */
export function installPacked() {
  const { devDependencies } = JSON.parse(readFileSync(join(repo, 'tests/package.json'), 'utf8'));
  if (!Object.keys(devDependencies).every((name) => existsSync(join(repo, 'tests/node_modules', name)))) {
    run('npm', ['ci', '--include=dev', '--ignore-scripts'], { cwd: join(repo, 'tests') });
  }
  const folder = mkdtempSync(join(tmpdir(), 'vibecompass-packed-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const tarball = output('npm', ['pack', '--silent', '--pack-destination', folder]).split('\n').at(-1);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
  run('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${tarball}`], { cwd: folder });
  return folder;
}
