// The Rust tests, then the black-box suite on each engine. Arguments name suites to run alone.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installPacked } from './install-packed.js';
import { repo, run } from './shell.js';
import { findChromium } from './system-packages.js';

const named = process.argv.slice(2).map((name) => `${name}.test.js`);
if (named.length === 0)
  run('cargo', [
    'test',
    '--locked',
    '--workspace',
    '--exclude=vibecompass-addon',
    '--exclude=vibecompass-wasm',
    '--exclude=vibecompass-browser',
  ]);

const suites =
  named.length > 0 ? named : readdirSync(join(repo, 'tests')).filter((name) => name.endsWith('.test.js'));
const env = { CHROMIUM: findChromium(), INSTALLED_IN: installPacked() };
for (const engine of ['addon', 'wasm']) {
  console.log(`\nEngine: ${engine}`);
  run(process.execPath, ['--test', '--test-reporter=spec', ...suites], {
    cwd: join(repo, 'tests'),
    env: { ...env, VIBECOMPASS_ENGINE: engine },
  });
}
