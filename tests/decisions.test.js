import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { codes, crlf, entry, utf16 } from './support/memory.js';
import { Project } from './support/project.js';

const LOG = '.compass/decisions/core.md';
const INDEX = '.compass/decisions/INDEX.md';
const FROM_INPUT = 'append-decision --target core.md --entry -';
const newest = async (project) => (await project.model()).decisions[0];
const nextId = (project) => project.json('next-decision-id').id;

test('an entry is read however it was typed or saved', async () => {
  const clean = entry('NEXT', 'Café');
  const forms = [
    clean,
    clean.replace('—', '-'),
    clean.replace('—', '–'),
    clean.replace(' —', ':'),
    clean.replaceAll(':**', '**:'),
    `\ufeff${crlf(clean)}`,
    utf16(crlf(clean)),
  ];
  for (const form of forms) {
    const project = Project.demo();
    project.write('entry.md', form);
    project.ok('append-decision --target core.md --entry entry.md');
    assert.ok(project.read(LOG).endsWith(`\n\n---\n\n${entry('002', 'Café')}`), project.read(LOG));
    assert.equal((await newest(project)).title, 'Café');
  }
});

test('a missing timestamp is filled in, and an entry that would not scan is refused', async () => {
  const project = Project.demo();
  project.with({ input: '### D-NEXT — A\n**Decision:** B\n' }).ok(FROM_INPUT);
  assert.match((await newest(project)).timestamp, /^\d{4}-\d\d-\d\d \d\d:\d\d/);
  project.with({ input: '### D-NEXT — A\n**Rationale:** C\n' }).refuses(/\*\*Decision:\*\*/, FROM_INPUT);
  project.with({ input: entry('NEXT', 'A') + entry('NEXT', 'B') }).refuses(/line 5/, FROM_INPUT);
  project.with({ input: entry('NEXT', 'A') + entry('001', 'B') }).refuses(/line 5/, FROM_INPUT);
  project.with({ input: '' }).refuses(/D-NEXT/, FROM_INPUT);
  project.refuses(/cannot read .*gone\.md/, 'append-decision --target core.md --entry gone.md');
});

test('flags alone make an entry, whose text stays text', async () => {
  const project = Project.demo();
  const decision = 'One\n### D-900 — Two\n**Rationale:** Three\n```';
  project.append('A | B', '--decision', decision, '--supersedes', 'D-001');
  const { decisions } = await project.model();
  assert.deepEqual(
    decisions.map(({ decision_id, title, rationale }) => [decision_id, title, rationale]),
    [
      [2, 'A | B', 'Why.'],
      [1, 'First', 'Why.'],
    ],
  );
  assert.match(decisions[0].decision, /One.*Two.*Three/s);
  assert.match(project.read(LOG), /^\*\*Supersedes:\*\* D-001$/m);
  assert.equal(nextId(project), 'D-003');
  project.ok('refresh-decision-index --check');
});

test('the target and the index are created, under any name', () => {
  const project = Project.demo();
  for (const target of ['sécurité.md', 'my (old) api.md']) project.append(target, '--target', target);
  assert.match(project.read('.compass/decisions/sécurité.md'), /### D-002 — sécurité\.md/);
  assert.equal(project.read(INDEX).match(/^\| D-00\d /gm).length, 3);
  project.ok('refresh-decision-index --check');
});

test('no number is issued twice, wherever and however its entry is stored', () => {
  const project = Project.demo();
  const hiding = [
    ['bom.md', `\ufeff${entry('002', 'A')}`],
    ['api/rest.md', entry('003', 'A')],
    ['wide.md', utf16(entry('004', 'A'))],
    ['LOUD.MD', entry('005', 'A')],
    ['bare.md', '### D-006 — No fields\n'],
    ['level.md', entry('007', 'A').slice(1)],
    ['latin.md', Buffer.from(entry('008', 'Café').replace('—', '-'), 'latin1')],
  ];
  for (const [index, [name, content]] of hiding.entries()) {
    project.write(`.compass/decisions/${name}`, content);
    assert.equal(nextId(project), `D-00${index + 3}`, name);
  }
});

test('a fenced example and an editor’s lock link are not entries', async () => {
  const project = Project.demo();
  project.edit(LOG, (text) => `${text}\n\`\`\`md\n${entry('001', 'Example')}\`\`\`\n`);
  symlinkSync('user@host.123', project.path('.compass/decisions/.#core.md'));
  project.start();
  assert.match(project.append('Second').stdout, /D-002/);
  project.close();
  assert.deepEqual((await project.scan()).errors, []);
});

test('a value runs to the next label', async () => {
  const project = Project.demo();
  project.write(
    LOG,
    '### D-001 - A\n**Timestamp:** now\n**Decision:** Use cookies\nonly over HTTPS.\n**Rationale:**\n- One\n- Two\n\n---\n\n' +
      '### D-002 — B\n**Timestamp:**\n**Decision:** C\n**Rationale:** D\n',
  );
  const { decision, rationale } = await newest(project);
  assert.deepEqual([decision, rationale], ['Use cookies\nonly over HTTPS.', '- One\n- Two']);
  assert.deepEqual(codes((await project.scan()).errors), ['decision-missing-timestamp']);
});

test('a log that is not UTF-8 is left as it is', () => {
  const project = Project.demo();
  const append = 'append-decision --target core.md --title A --decision B';
  project.write(LOG, utf16(entry('001', 'A')));
  project.refuses(/core\.md is UTF-16/, append);
  project.write(LOG, Buffer.from(entry('001', 'Café').replace('—', '-'), 'latin1'));
  project.refuses(/core\.md .*line 1/, append);
});

test('the log and the index keep their line ends, and the index its layout', () => {
  const project = Project.demo();
  const index = crlf(
    '# Decision Index\n\n## Old\n\n| #     | Decision | Domain |\n| ----- | -------- | ------ |\n| D-001 | First    | [core](core.md) |\n',
  );
  project.edit(LOG, crlf);
  project.write(INDEX, index);
  project.append('Second', '--group', 'Old');
  assert.equal(project.read(INDEX), `${index}| D-002 | Second | [core](core.md) |\r\n`);
  assert.doesNotMatch(project.read(LOG), /[^\r]\n/);

  project.write(INDEX, '# Decision Index\n');
  project.ok('refresh-decision-index --group New');
  project.ok('refresh-decision-index --check');
});

test('the same entry is added once, unless it was superseded in between', () => {
  const project = Project.demo();
  project.append('Use A');
  project.append('Other');
  assert.match(project.append('Use A').stdout, /^Already recorded as D-002/);
  project.append('Use B', '--supersedes', 'D-002', '--target', 'other.md');
  assert.match(project.append('Use A').stdout, /^Appended D-005/);
  assert.match(project.append('Use A').stdout, /^Already recorded as D-005/);
});

test('a target is a name, or any path to the file', () => {
  const project = Project.demo();
  const below = project.with({ cwd: 'src' });
  for (const target of ['core', 'decisions/core.md', LOG, `../${LOG}`, project.path(LOG)]) {
    below.append(target, '--target', target);
  }
  assert.equal(project.read(LOG).match(/^### D-/gm).length, 6);
});
