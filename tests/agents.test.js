// Agent instruction files, context.md and the guides.

import assert from 'node:assert/strict';
import { cpSync, lstatSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { count, crlf, END, START, utf16 } from './support/memory.js';
import { reference } from './support/packages.js';
import { Project } from './support/project.js';

const FILES = ['CLAUDE.md', 'AGENTS.md', '.cursorrules', '.github/copilot-instructions.md'];
const statuses = (project, flags = '') =>
  project.json(`sync-agents ${flags}`).results.map(({ status }) => status);
const SETTLED = FILES.map(() => 'unchanged');

test('an agent reads at most 2 KB of block and 5 KB of context, and finds every prompt command', () => {
  const project = Project.demo('--close-session-git-publish', '--description', 'A shop for used books.');
  project.ok('sync-agents');
  for (const text of FILES.map((name) => project.read(name))) {
    assert.ok(Buffer.byteLength(text.slice(text.indexOf(START))) <= 2000);
  }
  const context = project.read('.compass/context.md');
  assert.ok(Buffer.byteLength(context) <= 5000);
  const prompts =
    'start session,continue session,join as reviewer,planning mode,review handoff,address review';
  for (const prompt of `${prompts},docs update,docs review,close session,end session`.split(',')) {
    assert.ok(context.includes(`\`${prompt}\``), prompt);
  }
  const guides = project.list('.compass/workflows');
  assert.equal(guides.length, 4);
  for (const guide of guides) assert.ok(context.includes(`\`${guide}\``), guide);
});

test('generated files are the same on every clone', () => {
  const project = Project.demo();
  project.ok('sync-agents');
  project.start();
  for (const name of [...FILES, '.compass/context.md']) assert.ok(!project.read(name).includes(project.home));
  cpSync(project.dir, project.path('../clone'), { recursive: true });
  assert.deepEqual(statuses(project.with({ cwd: '../clone' })), SETTLED);
});

test('text around the block is kept to the byte, quoted markers too', () => {
  const project = Project.demo();
  const above = `Ours begins at \`${START}\`.\n\n\`\`\`\n${START}\n${END}\n\`\`\`\nKeep this.\n\n`;
  const below = '\n\n\nAnd this.  ';
  project.write('AGENTS.md', `${above}${START}\nstale\n${END}${below}`);
  project.ok('sync-agents');
  const text = project.read('AGENTS.md');
  assert.ok(text.startsWith(`${above}${START}\n# Demo`) && text.endsWith(`${END}${below}`), text);
  assert.deepEqual(statuses(project), SETTLED);
});

test('a marker in typed text is no marker', () => {
  const project = Project.demo('--name', `A ${END}`, '--description', `\n${END}\n${START}\n`);
  project.ok('sync-agents');
  project.start('auth', '--working-on', START);
  project.close('--title', END);
  assert.deepEqual(statuses(project), SETTLED);
  for (const name of FILES)
    assert.deepEqual([count(project.read(name), START), count(project.read(name), END)], [1, 1]);
});

test('a file with no block, or half of one, is left alone unless adopted', () => {
  const project = Project.demo();
  project.write('AGENTS.md', 'End each session with tests.\n');
  project.write('.cursorrules', `${START}\nMine.\n`);
  assert.deepEqual(statuses(project), ['unchanged', 'warning', 'warning', 'create']);
  assert.equal(project.read('AGENTS.md'), 'End each session with tests.\n');
  assert.match(project.ok('sync-agents --adopt-existing').stderr, /line 1: End each session/);
  assert.ok(project.read('AGENTS.md').startsWith(`End each session with tests.\n\n${START}`));
  assert.equal(project.read('.cursorrules'), `${START}\nMine.\n`);
});

test('two names for one file share one block', () => {
  const project = Project.demo();
  symlinkSync('CLAUDE.md', project.path('AGENTS.md'));
  project.ok('sync-agents');
  assert.deepEqual(statuses(project), SETTLED);
  assert.ok(lstatSync(project.path('AGENTS.md')).isSymbolicLink());
  assert.equal(count(project.read('CLAUDE.md'), START), 1);
});

test('CRLF is no drift, and is kept', () => {
  const project = Project.demo();
  project.ok('sync-agents');
  for (const name of [...FILES, '.compass/context.md']) project.edit(name, crlf);
  assert.deepEqual(statuses(project), SETTLED);
  assert.ok(project.json('refresh-workflow').workflowFiles.every(({ changed }) => !changed));
  project.edit('.compass/project.yaml', (text) => text.replace('Demo', 'Shop'));
  project.ok('sync-agents');
  assert.match(project.read('CLAUDE.md'), /# Shop Claude/);
  assert.doesNotMatch(project.read('CLAUDE.md'), /[^\r]\n/);
});

test('an agent file in another encoding is named and not touched', () => {
  for (const encode of [utf16, (text) => Buffer.from(`Café\n${text}`, 'latin1')]) {
    const project = Project.demo();
    project.edit('CLAUDE.md', (text) => encode(text.replace('Demo', 'Old')));
    const before = project.snapshot()['CLAUDE.md'];
    assert.match(project.start().stderr, /CLAUDE\.md .*UTF-/);
    assert.match(project.ok('sync-agents').stderr, /CLAUDE\.md .*UTF-/);
    assert.equal(project.snapshot()['CLAUDE.md'], before);
  }
});

test('a format that is turned off is not written, comment or not', () => {
  const project = Project.demo();
  project.edit('.compass/project.yaml', (text) =>
    text.replace('cursor_rules: true', 'cursor_rules: false # no'),
  );
  project.ok('sync-agents');
  assert.deepEqual(project.list('.'), ['.compass', '.github', 'AGENTS.md', 'CLAUDE.md']);
  assert.deepEqual(statuses(project, '--format cursor_rules'), ['disabled']);
  project.refuses(/nope.*claude_md/s, 'sync-agents --format nope');
});

test('stamping changes one line of project.yaml', () => {
  const project = Project.demo();
  const stamped = `# Ours.\n${project.read('.compass/project.yaml')}\n# The end.\n`.replace(
    'Demo',
    "'Demo' # draft",
  );
  const withVersion = (version) => stamped.replace(/package_version: .*/, `package_version: ${version}`);
  project.write('.compass/project.yaml', withVersion('0.13.1'));
  project.ok('refresh-workflow --apply --update-package-stamp');
  assert.equal(project.read('.compass/project.yaml'), stamped);
  project.write('.compass/project.yaml', withVersion('99.0.0'));
  project.refuses(/--allow-downgrade-templates/, 'refresh-workflow --apply');
});

test('a refresh keeps a copy of what it replaces', () => {
  const project = Project.demo();
  const fresh = project.read('.compass/context.md');
  project.write('.compass/context.md', 'Our own rule.\n');
  const { stdout } = project.ok('refresh-workflow --apply');
  assert.equal(project.read('.compass/context.md'), fresh);
  assert.equal(project.read(/\S*backups\/context\.md\S*/.exec(stdout)[0]), 'Our own rule.\n');
});

test('agent files that name a root further down are the ones kept up to date', () => {
  const project = new Project();
  const root = '--root docs/memory';
  project
    .with({ tool: reference })
    .ok(`init --name A --mode local-only --repo-local app=. --with-claude ${root}`);
  project.ok(`start-session --id auth --working-on Login ${root}`);
  assert.match(project.read('CLAUDE.md'), /^Working on: Login \[auth\]$/m);
  project.with({ cwd: 'src' }).ok('sync-agents --root ../docs/memory');
  assert.deepEqual([project.list('docs'), project.list('src')], [['memory'], []]);
  assert.match(project.read('AGENTS.md'), /Project memory root: `docs\/memory`/);
});
