// The validators in a page, in a bundle and in Node, all from the tarball.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { open } from './support/chromium.js';
import { codes, crlf, doc, entry } from './support/memory.js';
import { ours } from './support/packages.js';
import { Project } from './support/project.js';
import { decisionBlock, docBlock, planBlock, reviewed } from './support/review.js';

const GOOD = docBlock('b/é.md', doc({ details: '```ts\nlet a = "😀";\n```' })) + decisionBlock('Two');
const BAD = `Prose.\n ${decisionBlock('Two')}${planBlock({ areas: [{ id: 'a' }] })}${docBlock('b/new.md').slice(0, 99)}`;
const browserBuild = () => import(pathToFileURL(join(ours.folder, 'npm/browser.js')));

/** A folder in which the package is installed. */
function app(files) {
  const project = new Project();
  symlinkSync(join(ours.installedIn, 'node_modules'), project.path('node_modules'));
  for (const [name, content] of Object.entries(files)) project.write(name, content);
  return project;
}

test('the example page shows problems by line as you type, in under 300 KB', async (t) => {
  const { page, requests } = await open(t, ours.folder, 'examples/validator/index.html');
  await page.getByText('Paste a proposal').waitFor();
  const input = page.getByRole('textbox');
  await input.fill(BAD);
  assert.match(await page.getByRole('status').textContent(), /Not valid: 4 errors/);
  assert.deepEqual(await page.getByRole('button').allTextContents(), [
    'Line 2',
    'Line 11',
    'Line 11',
    'Line 17',
  ]);
  await page.getByRole('button', { name: 'Line 2' }).click();
  assert.match(
    await input.evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd)),
    /^ ```vibe.*md$/,
  );

  await input.fill(GOOD.trimEnd().slice(0, -1));
  assert.match(await page.getByRole('listitem').textContent(), /cut off/);
  await input.pressSequentially('`');
  assert.equal(await page.getByRole('status').textContent(), 'Valid: 1 doc, 1 decision, 0 warnings');
  await input.fill(docBlock('<b>/a.md'));
  assert.match(await page.getByRole('listitem').textContent(), /<b>/);

  const scripts = requests.filter(({ url }) => url.startsWith('/npm/'));
  const sizes = scripts.map(({ url }) => gzipSync(readFileSync(join(ours.folder, url))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total > 100_000 && total <= 300_000, `${total} bytes`);
});

test('a Vite app gets the browser build from either entry', async (t) => {
  const project = app({
    'index.html': '<script type="module" src="/main.js"></script>',
    'worker.js': `import { validateDocsReviewOutput } from '@vibecompass/vibecompass';
      onmessage = ({ data }) => postMessage(validateDocsReviewOutput(data));`,
    'main.js': `const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      worker.postMessage(${JSON.stringify(BAD)});
      const { data: verdict } = await new Promise((resolve) => (worker.onmessage = resolve));
      const browser = await import('@vibecompass/vibecompass/browser');
      await browser.init();
      document.body.innerHTML = '<output></output>';
      document.querySelector('output').value = JSON.stringify([verdict, browser.validateMemoryFiles([])]);`,
  });
  await vite.build({ root: project.dir, logLevel: 'error' });
  const { page } = await open(t, project.path('dist'), 'index.html');
  assert.deepEqual(JSON.parse(await page.locator('output').textContent()), [
    (await ours.api()).validateDocsReviewOutput(BAD),
    { errors: [], warnings: [] },
  ]);
});

test('a bundled server runs the whole API with no node_modules', async () => {
  const project = app({
    'server.js': `import { createServer } from 'node:http';
      import { scanProjectMemory, validateDocsReviewOutput } from '@vibecompass/vibecompass';
      const server = createServer(async (_, response) => {
        const { documents } = await scanProjectMemory(process.argv[2]);
        response.end(JSON.stringify([validateDocsReviewOutput(${JSON.stringify(GOOD)}).ok, documents.length]));
      }).listen(0, '127.0.0.1', async () => {
        console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
        process.exit();
      });`,
  });
  const bundles = { esm: 'out/server.mjs', cjs: 'out/server.cjs' };
  for (const [format, outfile] of Object.entries(bundles)) {
    const options = { entryPoints: ['server.js'], bundle: true, platform: 'node', format, outfile };
    assert.deepEqual((await esbuild.build({ ...options, absWorkingDir: project.dir })).warnings, []);
  }
  rmSync(project.path('node_modules'));
  const { options } = project.with({ env: { VIBECOMPASS_ENGINE: '' } });
  for (const bundle of Object.values(bundles)) {
    const { stdout, stderr } = spawnSync(process.execPath, [bundle, Project.demo().root], options);
    assert.equal(stdout + stderr, '[true,5]\n');
  }
});

test('the browser build, the main entry and the command agree', async () => {
  const [browser, main] = [await browserBuild(), await ours.api()];
  assert.equal(browser.ARCHITECTURE_DOC_SOFT_SIZE_LIMIT_BYTES, 12_000);
  await browser.init();
  const twins = docBlock('b/é.md') + docBlock('b/E\u0301.md');
  for (const text of [GOOD, crlf(GOOD), BAD, twins, '', '\ud800\0']) {
    const verdict = browser.validateDocsReviewOutput(text, { hasAnchors: true });
    assert.deepEqual(verdict, main.validateDocsReviewOutput(text, { hasAnchors: true }));
    const { status, stderr } = reviewed(text.replace('\0', '')).run('docs-review --apply-output');
    assert.equal(status === 0, verdict.ok);
    for (const { line, message } of verdict.errors)
      assert.ok(stderr.includes(`line ${line}: `) && stderr.includes(message));
  }
  for (const text of [null, 7, 'x'.repeat(17 << 20)])
    assert.equal(browser.validateDocsReviewOutput(text).ok, false);
  const inventory = { items: [{ id: 'app:job_task:mail' }] };
  const { warnings } = browser.validateDocsReviewOutput(planBlock({ areas: [] }), { inventory });
  assert.deepEqual(codes(warnings), ['scanned_unaccounted']);

  const log = { path: 'decisions/a.md', content: `${entry('002', 'Two')}This supersedes D-001.\n` };
  assert.equal(browser.extractDecisionFileRelations(log).relations[0].relation, 'supersedes');
  assert.deepEqual(browser.extractDecisionFileRelations(log), main.extractDecisionFileRelations(log));
  assert.deepEqual(browser.detectChangelogShapedLines('## Fixed 2026-01-02'), ['## Fixed 2026-01-02']);
});

test('validateMemoryFiles finds what a scan does, in its order', async () => {
  const project = Project.demo();
  for (const name of ['z', 'É', 'e', 'ä', '认'])
    project.write(`.compass/architecture/a/${name}.md`, doc({ repo: name }));
  project.write('.compass/decisions/more.md', '### D-001 — Again\n');
  project.write('.compass/sessions/notes.md', 'Notes');
  const { documents, errors, warnings } = await project.scan();
  const files = [{ path: 'context.md', content: '' }, ...documents.toReversed()];
  const browser = await browserBuild();
  await browser.init();
  assert.ok(errors.length > 6);
  for (const api of [browser, await ours.api()])
    assert.deepEqual(api.validateMemoryFiles(files), { errors, warnings });
});
