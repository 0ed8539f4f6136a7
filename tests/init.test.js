import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { reference } from './support/packages.js';
import { Project } from './support/project.js';

const INIT = 'init --mode local-only --repo-local app=.';

test('without a terminal, guided init takes what it detects and says so', async () => {
  const project = new Project();
  project.git('init --initial-branch trunk');
  project.git('remote add origin https://example.invalid/acme/Shop.git');
  project.write('package.json', '{ "name": "shop-front" }');
  const { stdout } = project.ok('init --guided');
  assert.match(stdout, /shop-front/);
  const { name, repos } = (await project.model()).project;
  assert.equal(name, 'shop-front');
  assert.deepEqual([repos[0].id, repos[0].default_branch], ['shop', 'trunk']);
  assert.deepEqual(project.list('.'), ['.compass', '.git', 'AGENTS.md', 'CLAUDE.md', 'package.json']);

  const before = project.snapshot();
  assert.match(project.with({ cwd: '.compass' }).ok('init --guided').stdout, /shop-front/);
  assert.deepEqual(project.snapshot(), before);
});

/** Runs a command on a pseudo-terminal, answering each question as it appears. */
async function onTerminal(project, command, answer, env = {}) {
  const line = `node ${project.tool.bin} ${command}`;
  const args =
    process.platform === 'linux' ? ['-qec', line, '/dev/null'] : ['-q', '/dev/null', 'sh', '-c', line];
  const child = spawn('script', args, project.with({ env: { TERM: 'xterm', ...env } }).options);
  let screen = '';
  child.stdout.on('data', (data) => {
    screen += data;
    const question = /[^\n]*: $/.exec(screen);
    if (question && answer) child.stdin.write(`${answer(question[0])}\n`);
  });
  const [status] = await once(child, 'close');
  return { status, screen };
}

test('on a terminal it asks', async () => {
  const project = new Project();
  const answer = (question) => (/name/i.test(question) ? 'Café' : /AGENTS\.md/.test(question) ? 'n' : '');
  const { status, screen } = await onTerminal(project, 'init --guided', answer);
  assert.equal(status, 0, screen);
  assert.equal((await project.model()).project.name, 'Café');
  assert.deepEqual(project.list('.'), ['.compass', 'CLAUDE.md']);
});

test('colour is for terminals that want it', async () => {
  const project = Project.demo();
  const isColoured = async (env) => (await onTerminal(project, 'status', null, env)).screen.includes('\x1b[');
  assert.equal(await isColoured(), true);
  assert.equal(await isColoured({ NO_COLOR: '1' }), false);
  assert.ok(
    !project
      .with({ env: { TERM: 'xterm' } })
      .ok('status')
      .stdout.includes('\x1b'),
  );
});

test('any name is read back as typed, by us and by the reference', async () => {
  for (const name of ['2048', 'true', 'a\tb', 'x: y #z', '"q"', '日本語']) {
    const project = new Project();
    project.ok(INIT, '--name', name);
    assert.equal((await project.model()).project.name, name);
    assert.equal((await (await reference.api()).loadProjectReadModel(project.root)).project.name, name);
  }
});

test('a token in a remote reaches no file and no output', () => {
  const project = new Project();
  const remote = 'https://bob:SECRET@example.invalid/x.git';
  const { stdout, stderr } = project.ok(`init --name A --mode local-only --with-claude --repo app=${remote}`);
  assert.match(stderr, /Warning: .*credentials/);
  assert.doesNotMatch(JSON.stringify([project.snapshot(), stdout, stderr]), /SECRET/);

  project.edit('.compass/project.yaml', (text) => text.replace('https://', 'https://bob:SECRET@'));
  const printed = ['sync-agents', 'refresh-workflow --apply', 'status', 'status --json'].map((command) =>
    project.ok(command),
  );
  project.start();
  const { '.compass/project.yaml': _source, ...others } = project.snapshot();
  assert.doesNotMatch(JSON.stringify([others, printed]), /SECRET/);
  assert.match(project.ok('status').stdout, /project\.yaml: .*credentials/);
});

test('init replaces a project only when forced, and keeps a copy', () => {
  const project = Project.demo();
  const before = project.read('.compass/project.yaml');
  project.refuses(/--force/, INIT, '--name', 'Other');
  project.start();
  project.refuses(/--replace-active-lanes/, INIT, '--name', 'Other', '--force');
  const { stdout } = project.ok(INIT, '--name', 'Other', '--force', '--replace-active-lanes');
  assert.equal(project.read(/\S*backups\/project\.yaml\S*/.exec(stdout)[0]), before);
  assert.equal(project.json('list-sessions').lanes.length, 1);
});

test('init can open the first lane and adopt existing agent files', () => {
  const project = new Project();
  project.write('AGENTS.md', '# Ours\n');
  project.ok(
    `${INIT} --name A --adopt-existing-agent-files --start-session --session-id setup --session-working-on B`,
  );
  assert.match(project.read('AGENTS.md'), /^# Ours\n\n<!-- vibecompass:start/);
  assert.match(project.read('CLAUDE.md'), /^@AGENTS\.md$/m);
  assert.equal(project.json('list-sessions').current, 'setup');
});

test('a dedicated memory repo is its own root', () => {
  const project = new Project();
  project.ok(`${INIT} --name A --placement dedicated-memory-repo --with-claude`);
  project.start();
  assert.ok(project.has('sessions/active/auth/wip.md'));
  project.ok('sync-agents');
  assert.ok(project.has('.cursorrules') && !project.has('../.cursorrules'));
});

test('neither a login nor this machine’s paths are written', () => {
  const project = new Project();
  const repos = `--repo web=https://SHORT@example.invalid/x.git --repo-local app=${project.dir}`;
  project.ok(`init --name A --mode local-only --with-claude ${repos}`);
  const written = JSON.stringify(project.snapshot());
  assert.ok(!written.includes('SHORT') && !written.includes(project.home));
});

test('guided init names the project after the repo that it finds, and says where that is', () => {
  const project = new Project();
  const repo = project.with({ cwd: 'shop' });
  repo.git('init');
  repo.git('remote add origin https://example.invalid/shop.git');
  assert.ok(project.ok('init --guided').stdout.includes(`from ${repo.cwd}.`));
  project.refuses(/vibecompass status --root shop\/\.compass/, 'init --guided');
  assert.equal(repo.json('status').project.name, 'shop');
});
