import assert from 'node:assert/strict';
import { test } from 'node:test';
import { doc, entry } from './support/memory.js';
import { ours, reference } from './support/packages.js';
import { Project } from './support/project.js';
import { times } from './support/random.js';

const api = await ours.api();
const ids = (decisions) => decisions.map(({ decision_id }) => decision_id);

test('the whole loop runs through the API', async () => {
  const { dir: cwd, root } = new Project();
  const repos = [{ id: 'app', source: 'local', path: '.' }];
  const made = await api.initializeProjectMemory({ cwd, name: 'A', mode: 'local-only', repos });
  assert.deepEqual([made.rootDir, made.manifest.canonical.document_count], [root, 3]);
  for (const sessionId of ['auth', 'billing'])
    await api.startProjectSession({ cwd, sessionId, workingOn: 'B' });
  assert.equal((await api.switchProjectSession({ cwd, sessionId: 'auth' })).current, 'auth');
  const resumed = await api.continueProjectSession({ cwd, sessionId: 'billing', workingOn: 'C' });
  assert.deepEqual(
    [resumed.resumeCount, resumed.workingOnUpdated, resumed.selectionSource],
    [1, true, 'flag'],
  );

  const { inventory } = await api.listProjectSessions({ cwd });
  const heads = api.renderLaneInventoryLines(inventory).filter((line) => !line.startsWith(' '));
  assert.deepEqual(heads, ['- auth: B', '* billing: C [current hint]']);
  const closed = await api.closeProjectSession({
    cwd,
    sessionId: 'auth',
    title: 'Done',
    completed: ['D'],
    nextSteps: ['E'],
    documentMaintenance: {
      architectureDocs: 'updated',
      decisionLog: 'not-needed',
      sessionMaintenance: 'deferred',
    },
  });
  const { documents } = closed.manifest.scanResult;
  assert.match(
    documents.find(({ path }) => path === closed.sessionRelativePath).content,
    /scratch: deferred/,
  );
  assert.equal((await api.loadProjectReadModel(root)).manifest_state.current, true);
});

test('status is the same through the API and the command', async () => {
  const project = Project.demo();
  const status = await api.getProjectStatus({ cwd: project.dir });
  assert.equal(api.renderStatusText(status), project.ok('status').stdout);
  const printed = project.json('status');
  assert.equal(
    JSON.stringify(api.toStatusJson({ ...status, generatedAt: printed.generatedAt })),
    JSON.stringify(printed),
  );
});

test('the getters keep their limits', async () => {
  const project = Project.demo();
  project.write('.compass/decisions/many.md', times(120, (index) => entry(101 + index, 'A')).join('\n'));
  const model = await project.model();
  const lengths = [undefined, 0, 2.9, 500].map(
    (limit) => api.getDecisionLog(model, { limit }).decisions.length,
  );
  assert.deepEqual(lengths, [20, 1, 2, 100]);
  assert.deepEqual(ids(api.getProjectContext(model, { decisionLimit: 2 }).recent_decisions), [220, 219]);
  assert.equal(api.getProjectContext(model).recent_decisions.length, 10);
  assert.equal(api.getFeatureContext(model, 'no--such'), null);
  assert.equal(api.getFileContext(structuredClone(model), 'src/login.ts').owners[0].component, 'Form');
});

test('an excluded file is not scanned, and a throwing filter rejects the scan', async () => {
  const project = Project.demo();
  project.write('.compass/architecture/private.md', 'No frontmatter.');
  const scan = await api.scanProjectMemory(project.root, { exclude: (path) => path.includes('private') });
  assert.deepEqual(scan.errors, []);
  assert.ok(scan.documents.includes(scan.project));
  const exclude = () => {
    throw new RangeError('mine');
  };
  await assert.rejects(api.scanProjectMemory(project.root, { exclude }), RangeError);
  assert.equal((await project.scan()).errors.length, 1);
});

test('the manifest keeps its sync state, and is not made from a root with errors', async () => {
  const project = Project.demo();
  await api.writeStateManifest(project.root, { sync: { cursor: 7 }, generatedAt: '2026-01-02' });
  assert.equal((await project.model()).freshness, '2026-01-02T00:00:00.000Z');
  project.start();
  assert.deepEqual(JSON.parse(project.read('.compass/state/manifest.json')).sync, { cursor: 7 });
  assert.ok(!('sync' in (await api.prepareStateManifest(project.root, { sync: null })).manifest));
  project.write('.compass/architecture/bad.md', doc({ domain: null }));
  await assert.rejects(api.writeStateManifest(project.root), /bad\.md/);
});

test('errors have a code and name the option', async () => {
  const { dir: cwd } = Project.demo();
  const start = (options) => api.startProjectSession({ cwd, sessionId: 'auth', workingOn: 'A', ...options });
  await assert.rejects(start({ workingOn: undefined }), { code: 'invalid-input', message: /workingOn/ });
  await assert.rejects(start({ claims: [1] }), { code: 'invalid-input', message: /claims/ });
  await assert.rejects(start({ rootDir: 'nowhere' }), { code: 'no-project' });
  await assert.rejects(api.loadProjectReadModel(), { code: 'invalid-input' });
  await start({ workingOn: 'half a pair: \ud83d', date: null });
  await assert.rejects(start(), { code: 'refused', message: /continue-session auth/ });
});

test('calls in one process take turns', async () => {
  const { dir: cwd } = Project.demo();
  const start = (index) => api.startProjectSession({ cwd, sessionId: `lane-${index}`, workingOn: 'A' });
  const lanes = await Promise.all(times(10, start));
  assert.equal(new Set(lanes.map(({ sessionNumber }) => sessionNumber)).size, 10);
});

test('the constants are the reference’s', async () => {
  const theirs = await reference.api();
  assert.equal(api.STATE_VERSION, theirs.STATE_VERSION);
  assert.equal(api.ARCHITECTURE_DOC_SOFT_SIZE_LIMIT_BYTES, theirs.ARCHITECTURE_DOC_SOFT_SIZE_LIMIT_BYTES);
  assert.deepEqual(api.getSupportedAgentFormats(), theirs.getSupportedAgentFormats());
});
