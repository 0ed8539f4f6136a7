// `docs-review --run-local`, against a double of the Messages API.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { doc } from './support/memory.js';
import { ours } from './support/packages.js';
import { Project } from './support/project.js';
import { docBlock, OUTPUT } from './support/review.js';
import { reply, serve } from './support/server.js';

const KEY = 'key-for-the-double';
const RUN = 'docs-review --run-local --provider anthropic';
const message = (text, stop_reason = 'end_turn') => ({
  content: [
    { type: 'thinking', thinking: 'Hm.' },
    { type: 'text', text: 'Findings.' },
    { type: 'text', text },
  ],
  stop_reason,
});
const answers =
  (...args) =>
  (response) =>
    reply(response, 200, message(...args));
const fails = (status, type, headers) => (response) =>
  reply(response, status, { type: 'error', error: { type, message: `No, ${KEY}` } }, headers);

/** Answers each request with the next step, and then with the last again. */
async function withApi(t, ...steps) {
  const { url, requests } = await serve(t, (_, response) =>
    (steps[requests.length - 1] ?? steps.at(-1))(response),
  );
  const project = Project.demo().with({ env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY } });
  project.write(OUTPUT, 'Earlier.');
  return { project, requests };
}

test('it sends the prompt, saves the reply and keeps the earlier output', async (t) => {
  const { project, requests } = await withApi(t, answers(docBlock('b/new.md')));
  const result = JSON.parse((await project.launch(`${RUN} --json`)).stdout);
  const [{ url, headers, json }] = requests;
  assert.deepEqual(
    [url, headers['x-api-key'], headers['anthropic-version']],
    ['/v1/messages', KEY, '2023-06-01'],
  );
  const messages = [{ role: 'user', content: result.reviewPrompt }];
  assert.deepEqual(json, { model: 'claude-sonnet-4-6', max_tokens: 16000, messages });
  assert.ok(!result.reviewPrompt.includes(project.home));

  assert.equal(result.status, 'local-review-generated');
  assert.equal(project.read(OUTPUT), `Findings.\n\n${docBlock('b/new.md')}`);
  assert.equal(project.read(result.backups[0].copy), 'Earlier.');
  assert.ok(!project.has('.compass/architecture/b/new.md'));
  project.ok('docs-review --apply-output');
  assert.equal(project.read('.compass/architecture/b/new.md'), doc());
});

test('it tries again after a rate limit, an overload or a dropped connection', async (t) => {
  const drops = (response) => response.destroy();
  const limited = fails(429, 'rate_limit_error', { 'retry-after-ms': '1' });
  for (const steps of [[limited, fails(529, 'overloaded_error', { 'retry-after': '0.01' })], [drops]]) {
    const { project, requests } = await withApi(t, ...steps, answers('Done.'));
    await project.launch(RUN);
    assert.equal(requests.length, steps.length + 1);
  }
});

test('a failure names its cause, hides the key and writes nothing', async (t) => {
  const stalls = (response) => response.writeHead(200).write('{');
  for (const [step, tries, cause] of [
    [fails(401, 'authentication_error'), 1, /status 401, authentication_error: No, \[hidden\]/],
    [fails(500, 'api_error', { 'retry-after-ms': '1' }), 3, /status 500/],
    [fails(500, 'api_error', { 'x-should-retry': 'false' }), 1, /status 500/],
    [fails(429, 'rate_limit_error', { 'retry-after': '3600' }), 1, /try again in 3600 s/],
    [(response) => reply(response, 307, '', { location: '/elsewhere' }), 1, /redirect/],
    [(response) => reply(response, 200, '<html>'), 1, /web page/],
    [(response) => reply(response, 200, { content: [], stop_reason: 'refusal' }), 1, /no text.*refusal/],
    [stalls, 1, /no whole reply within 2 s/],
  ]) {
    const { project, requests } = await withApi(t, step);
    const before = project.snapshot();
    await assert.rejects(project.launch(`${RUN} --timeout 2`), cause);
    assert.equal(requests.length, tries, String(cause));
    assert.deepEqual(project.snapshot(), before);
  }
});

test('a reply that was cut off is never applied, even between blocks', async (t) => {
  for (const reason of ['max_tokens', 'refusal', 'model_context_window_exceeded']) {
    const { project } = await withApi(t, answers(docBlock('b/new.md'), reason));
    assert.equal(JSON.parse((await project.launch(`${RUN} --json`)).stdout).localReview.truncated, true);
    project.ok('docs-review');
    project.refuses(/cut off/, 'docs-review --apply-output');
  }
});

test('a long reply is streamed, and a stream that breaks off counts as cut', async (t) => {
  const events = [
    { type: 'message_start', message: { content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...['Fin', 'dings.'].map((text) => ({
      type: 'content_block_delta',
      delta: { type: 'text_delta', text },
    })),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  const streams = (sent) => (response) =>
    reply(response, 200, sent.join(''), { 'content-type': 'text/event-stream' });
  const { project, requests } = await withApi(t, streams(events), streams(events.slice(0, -1)));
  await project.launch(`${RUN} --max-tokens 32000`);
  assert.deepEqual([requests[0].json.stream, project.read(OUTPUT)], [true, 'Findings.\n']);
  assert.match((await project.launch(`${RUN} --max-tokens 32000`)).stderr, /truncated/);
});

test('bad settings are refused before anything is sent', async (t) => {
  const { project, requests } = await withApi(t, answers('Done.'));
  project.refuses(/needs --provider/, 'docs-review --run-local');
  project.refuses(/from 1024 to 32000/, `${RUN} --max-tokens 100`);
  project.refuses(/API key in OTHER_KEY/, `${RUN} --anthropic-env-var OTHER_KEY`);
  project.write('.compass/state/promoted-root.json', '{}');
  project.refuses(/promoted/, RUN);
  assert.equal(requests.length, 0);
});

test("the API uses the caller's environment and fetch", async (t) => {
  const { project, requests } = await withApi(t, answers('Done.'));
  const fetch = async () => ({ ok: true, status: 200, json: async () => message('Mine.') });
  const { preflightDocsReview } = await ours.api();
  await preflightDocsReview(
    { cwd: project.dir, runLocalAnthropic: true },
    { env: project.env, runtime: { fetch } },
  );
  assert.deepEqual([project.read(OUTPUT), requests.length], ['Findings.\n\nMine.\n', 0]);
});

test('a reply that cannot be saved in the root is kept elsewhere', async (t) => {
  const { project } = await withApi(t, (response) => {
    project.write('.compass/state/promoted-root.json', '{}');
    answers('Paid for.')(response);
  });
  const { stderr } = await project.launch(RUN).catch((error) => error);
  assert.equal(project.read(/kept as (\S+)\. /.exec(stderr)[1]), 'Findings.\n\nPaid for.\n');
});
