// Preloaded: takes a folder away, as another process might, just before the Nth look at it or into it.

const fs = require('node:fs');

const { VANISH: folder, VANISH_AT } = process.env;
let looksLeft = Number(VANISH_AT);
const { renameSync } = fs;
const looks = ['existsSync', 'statSync', 'lstatSync', 'readdirSync', 'openSync'].map((name) => [fs, name]);
for (const [owner, name] of [...looks, [fs.realpathSync, 'native']]) {
  const real = owner[name];
  owner[name] = (path, ...rest) => {
    if (String(path).startsWith(folder) && --looksLeft === 0) renameSync(folder, `${process.env.HOME}/gone`);
    return real(path, ...rest);
  };
}
