// Preloaded, it prints each file that the process opens.

const fs = require('node:fs');

const { openSync } = fs;
fs.openSync = (path, ...rest) => {
  fs.writeSync(2, `opened ${path}\n`);
  return openSync(path, ...rest);
};
