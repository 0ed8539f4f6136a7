import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function writeFile(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Every file below a folder, as bytes in a string, and every folder as null. */
export function snapshot(folder, above = '') {
  const entries = readdirSync(join(folder, above)).filter((name) => name !== '.git');
  return Object.assign(
    {},
    ...entries.map((name) => {
      const path = above + name;
      const stats = lstatSync(join(folder, path));
      if (stats.isDirectory()) return { [path]: null, ...snapshot(folder, `${path}/`) };
      return { [path]: stats.isFile() ? readFileSync(join(folder, path), 'latin1') : 'link' };
    }),
  );
}
