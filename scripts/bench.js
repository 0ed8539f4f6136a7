// Runs the benchmark on the packed package. See docs/speed.md.

import { installPacked } from './install-packed.js';
import { run } from './shell.js';
import { findChromium } from './system-packages.js';

run(process.execPath, ['tests/bench/main.js', ...process.argv.slice(2)], {
  env: { CHROMIUM: findChromium(), INSTALLED_IN: installPacked() },
});
