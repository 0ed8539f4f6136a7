// The tarball itself: what it holds, how it finds an engine, and its types.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { makeRoot } from './support/make-root.js';
import { ours } from './support/packages.js';
import { Project } from './support/project.js';

const manifest = JSON.parse(readFileSync(join(ours.folder, 'package.json'), 'utf8'));
const local = (path) => fileURLToPath(new URL(path, import.meta.url));

test('it has one version, no dependency and no script that runs on install', async () => {
  assert.equal(new Project().shell('vibecompass --version').stdout, `${manifest.version}\n`);
  assert.equal((await ours.api()).PACKAGE_VERSION, manifest.version);
  assert.equal(manifest.dependencies, undefined);
  for (const name of ['preinstall', 'install', 'postinstall', 'prepare'])
    assert.ok(!(name in manifest.scripts), name);
});

test('without an addon it runs on WebAssembly, unless the addon is demanded', () => {
  const project = new Project();
  cpSync(ours.folder, project.path('copy'), { recursive: true });
  rmSync(project.path(`copy/npm/dist/vibecompass.${process.platform}-${process.arch}.node`));
  const tool = { bin: project.path(`copy/${manifest.bin.vibecompass}`) };
  const on = (engine) => project.with({ tool, env: { VIBECOMPASS_ENGINE: engine } });
  assert.equal(on('').ok('version').stdout, `${manifest.version}\n`);
  on('addon').refuses(/cannot load the addon engine/, 'version');
  on('gpu').refuses(/addon or wasm/, 'version');
});

test('both engines give the same bytes', () => {
  const project = new Project();
  makeRoot(project.dir, 'small', 1);
  const script = `const api = await import('${ours.apiUrl}');
    const model = await api.loadProjectReadModel('.compass');
    const clocks = (key, value) => (key === 'freshness' ? 0 : value instanceof Map ? [...value] : value);
    console.log(JSON.stringify([await api.scanProjectMemory('.compass'), model], clocks));`;
  const [addon, wasm] = ['addon', 'wasm'].map((engine) => {
    const { options } = project.with({ env: { VIBECOMPASS_ENGINE: engine } });
    return spawnSync(process.execPath, ['--input-type=module', '--eval', script], options).stdout;
  });
  assert.ok(addon.length > 100_000);
  assert.equal(addon, wasm);
});

test('a strict TypeScript program compiles against it, and a wrong one does not', () => {
  const project = new Project();
  symlinkSync(join(ours.installedIn, 'node_modules'), project.path('node_modules'));
  project.write(
    'use.mts',
    `import * as memory from '@vibecompass/vibecompass';
    const model: memory.ReadModel = await memory.loadProjectReadModel('.compass');
    const titles: string[] = memory.getDecisionLog(model, { limit: 5 }).decisions.map(({ title }) => title);
    const owner: string | undefined = model.file_owners.get('app:a.ts')?.[0]?.component;
    const lane = await memory.startProjectSession({ sessionId: 'auth', workingOn: 'A', claims: titles });
    const port: number | null | undefined = lane.runtime?.port;
    memory.renderStatusText(await memory.getProjectStatus({ rootDir: owner }));
    memory.generateStateManifest(await memory.scanProjectMemory('.compass'), { generatedAt: new Date() });
    await memory.initializeProjectMemory({ name: 'A', mode: 'local-only', repos: [{ id: 'app', path: '.' }] });
    await memory.refreshWorkflow({ apply: true });
    await memory.initializeProjectMemory({ name: 'A', mode: 'local-only', repos: [], bootstrap: { claude: true } });
    const { project, documents } = await memory.scanProjectMemory('.compass');
    const names: (string | null | undefined)[] = documents.map((file: memory.MemoryDocument) =>
      file.kind === 'architecture' ? file.extracted?.component : project.extracted?.name);
    const { status } = await memory.preflightDocsReview({ guided: true }, { runtime: { fetch } });
    const browser = await import('@vibecompass/vibecompass/browser');
    const lines: number[] = browser.validateDocsReviewOutput(status).errors.map(({ line }) => line);
    const path: string = memory.validateMemoryFiles([{ path: 'a', content: 'b' }]).errors[0].path;
    // @ts-expect-error
    browser.validateDocsReviewOutput('', { hasAnchors: 'yes' });
    // @ts-expect-error
    await memory.startProjectSession({ sessionId: 'auth' });
    // @ts-expect-error
    await memory.initializeProjectMemory({ name: 'A', mode: 'cloud', repos: [] });
    // @ts-expect-error
    model.decisions[0].nothing;`,
  );
  const args = [
    local('../node_modules/typescript/bin/tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    'use.mts',
  ];
  const { status, stdout } = spawnSync(process.execPath, args, project.options);
  assert.deepEqual([status, stdout], [0, '']);
});
