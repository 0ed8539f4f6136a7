#!/usr/bin/env node
// CommonJS throughout the command's path: Node's ES module loader alone costs a tenth of a run.
const { loadEngine } = require('../lib/engine.cjs');
const { run } = require('../lib/driver.cjs');
const { isTerminal, print } = require('../lib/host/terminal.cjs');

async function main() {
  loadEngine({ isShortLived: true });
  const { stdout, stderr, code } = await run('cli', [
    {
      args: process.argv.slice(2),
      stdinIsTerminal: isTerminal(0),
      stdoutIsTerminal: isTerminal(1),
      stderrIsTerminal: isTerminal(2),
    },
  ]);
  print(1, stdout);
  print(2, stderr);
  return code;
}

// Output is written synchronously, so there is nothing to wait for but V8's background work.
main().then(process.exit, (error) => {
  print(2, `Error: ${error.message}\n`);
  process.exit(1);
});
