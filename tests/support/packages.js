// The two packages under test: ours, installed from its tarball, and the reference, as a black box.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

function describe(installedIn) {
  const folder = join(installedIn, 'node_modules/@vibecompass/vibecompass');
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const entry = manifest.exports['.'] ?? manifest.exports;
  const apiUrl = pathToFileURL(join(folder, entry.default ?? entry)).href;
  return {
    installedIn,
    folder,
    bin: join(folder, manifest.bin.vibecompass),
    apiUrl,
    api: () => import(apiUrl),
  };
}

if (!process.env.INSTALLED_IN) throw new Error('Run this through `npm test` or `npm run bench`.');

export const ours = describe(process.env.INSTALLED_IN);
export const reference = describe(fileURLToPath(new URL('..', import.meta.url)));
