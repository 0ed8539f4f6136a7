// Preloaded: kills the process outright, just before its Nth flush or rename.

const fs = require('node:fs');

let stepsLeft = Number(process.env.DIE_AT);
for (const name of ['fsyncSync', 'renameSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (--stepsLeft === 0) process.kill(process.pid, 'SIGKILL');
    return real(...args);
  };
}
