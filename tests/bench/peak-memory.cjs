const { readFileSync, writeSync } = require('node:fs');

// On Linux, getrusage also counts the parent's memory from before the exec.
function peakKilobytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return /VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
}

process.on('exit', () => writeSync(2, `peak kB ${peakKilobytes()}\n`));
