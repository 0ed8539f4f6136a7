// Times the inventory of a large source tree, applying a proposal, and validating one in Chromium.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { open } from '../support/chromium.js';
import { writeFile } from '../support/files.js';
import { makeRoot } from '../support/make-root.js';
import { doc } from '../support/memory.js';
import { ours } from '../support/packages.js';
import { decisionBlock, docBlock, OUTPUT, planBlock } from '../support/review.js';
import { bareStart, contenders, measure, median } from './measure.js';

const SOURCE_FILES = 100_000;
const PROPOSAL_BYTES = 200_000;

function proposal(repo) {
  const paragraph =
    'The handler in `app:src/a.ts` checks the **session** — then it writes a row.\n\n- One\n- Two\n\n';
  const details = `${paragraph.repeat(15)}\`\`\`ts\nconst a = "b";\n\`\`\`\n\n`.repeat(4);
  const areas = [];
  let text = decisionBlock('Keep sessions in cookies');
  for (let at = 0; text.length < PROPOSAL_BYTES; at++) {
    areas.push({ id: `area-${at}`, status: 'accepted', coverage: 'partial', anchor_action: 'new' });
    text += docBlock(`new/part-${at}.md`, doc({ component: `Part ${at}`, details, repo }), '````');
  }
  return planBlock({ areas }) + text;
}

function makeSource(folder) {
  const kinds = ['app/api', 'src/lib', 'src/jobs', 'packages/ui/src', 'internal'];
  for (let at = 0; at < SOURCE_FILES / 10; at++) {
    const inner = join(folder, kinds[at % kinds.length], `area-${at % 97}`, `part-${at}`);
    mkdirSync(inner, { recursive: true });
    for (let file = 0; file < 10; file++)
      writeFileSync(join(inner, `file-${file}.${file % 2 ? 'ts' : 'go'}`), '');
  }
  writeFile(
    join(folder, '.gitignore'),
    Array.from({ length: 60 }, (_, at) => `*.x${at}\n/out-${at}/\n**/gen-${at}*\n`).join(''),
  );
}

/** Milliseconds by contender and task. The reference stops at 2,000 files. */
export async function timeDocsReview(runs, seed, scratch) {
  const source = join(scratch, 'source');
  makeSource(source);
  const timings = {};
  for (const contender of contenders) {
    const folder = join(scratch, 'review', contender.name);
    makeRoot(folder, 'usual', seed);
    const [repo] = (await (await ours.api()).scanProjectMemory(join(folder, '.compass'))).project.extracted
      .repo_ids;
    const time = (...args) =>
      median(
        Array.from({ length: runs }, () => measure(contender, ['docs-review', ...args], folder, scratch)),
      );
    const request = ['--guided', '--llm', 'claude', '--model', 'm'];
    writeFile(join(folder, OUTPUT), proposal(repo));
    timings[contender.name] = {
      inventory: time(...request, '--source-root', `${repo}=${source}`),
      request: time(...request),
      apply: time('--apply-output'),
    };
  }
  return { timings, bareMs: median(Array.from({ length: runs }, () => bareStart(scratch))) };
}

export async function timeInChromium() {
  const cleanUps = [];
  const { page } = await open(
    { after: (step) => cleanUps.push(step) },
    ours.folder,
    'examples/validator/index.html',
  );
  await page.getByText('Paste a proposal').waitFor();
  // For its first seconds, Chromium keeps both cores busy starting up.
  await page.waitForTimeout(3000);
  const samples = await page.evaluate(async (text) => {
    const { validateDocsReviewOutput } = await import('/npm/browser.js');
    return Array.from({ length: 31 }, () => {
      const start = performance.now();
      if (!validateDocsReviewOutput(text).ok) throw new Error('the proposal is not valid');
      return performance.now() - start;
    });
  }, proposal('app'));
  for (const step of cleanUps) await step();
  return { first: samples[0], second: samples[1], usual: median(samples) };
}
