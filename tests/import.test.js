import assert from 'node:assert/strict';
import { renameSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { crlf, utf16 } from './support/memory.js';
import { ours, reference } from './support/packages.js';
import { Project } from './support/project.js';

const api = await ours.api();
const LOG = '.compass/decisions/adr.md';

const nygard = (number, title, status = 'Accepted', text = 'We do it.') =>
  `# ${number}. ${title}\n\nDate: 2020-01-0${number}\n\n## Status\n\n${status}\n\n## Context\n\nWhy.\n\n## Decision\n\n${text}\n`;

function withRecords(records, folder = 'docs/adr', project = Project.demo()) {
  for (const [name, text] of Object.entries(records)) project.write(`${folder}/${name}`, text);
  return project;
}

const RECORDS = {
  '0001-use-mysql.md': nygard(1, 'Use MySQL', 'Superseded by 0003'),
  '0003-use-postgres.md': nygard(3, 'Use Postgres', 'Accepted', 'Unlike ADR 1, and see ADR-0042.'),
  'api/20210304-rest.md':
    '---\nstatus: accepted\namends: 0003-use-postgres.md\n---\n# Use REST\n\n## Decision Outcome\n\nChosen option: REST.\n',
  'README.md': '# Records\n',
  'template.md': '# {title}\n',
  'old.adoc': '= Old\n',
};
const sources = (rows) => rows.map(({ source }) => source);

test('records become decisions, with their text, date, source and lineage', async () => {
  const project = withRecords(RECORDS);
  const before = project.snapshot();
  const planned = project.json('import-adr docs/adr --dry-run');
  assert.deepEqual(project.snapshot(), before);
  const report = project.json('import-adr docs/adr');
  assert.deepEqual(report, { ...planned, dryRun: false });
  assert.deepEqual(
    report.imported.map(({ id, title }) => `${id} ${title}`),
    ['D-003 Use Postgres', 'D-004 Use MySQL', 'D-005 Use REST'],
  );
  assert.deepEqual(
    [sources(report.skipped), sources(report.unplaced)],
    [
      ['README.md', 'template.md'],
      ['old.adoc', '0003-use-postgres.md'],
    ],
  );

  assert.equal(
    project.json('show 3').text,
    `### D-003 — Use Postgres
**Timestamp:** 2020-01-03
**Decision:** Unlike D-004, and see ADR-0042.
**Rationale:** Why.
**Status:** Accepted
**Imported from:** [0003-use-postgres.md](../../docs/adr/0003-use-postgres.md)
**Supersedes:** D-004
**Record:**

Date: 2020-01-03

#### Status

Accepted

#### Context

Why.

#### Decision

Unlike D-004, and see ADR-0042.`,
  );
  const { errors, warnings } = await project.scan();
  assert.deepEqual([errors, warnings.filter(({ path }) => path.startsWith('decisions'))], [[], []]);
  project.ok('refresh-decision-index --check');
  assert.deepEqual(
    api
      .getDecisionLineage(await project.model(), 4)
      .declared_successors.map(({ decision_id }) => decision_id),
    [5, 3],
  );
  assert.equal((await (await reference.api()).loadProjectReadModel(project.root)).decisions.length, 4);

  project.write('src/db.js', '// See ADR-0001.');
  assert.equal(project.json('brief --task Zap --files src/db.js').units[0].id, 'lineage:D-004');
});

test('a second run adds only what is new, even after a move', () => {
  const project = withRecords(RECORDS);
  project.ok('import-adr docs/adr');
  const first = project.read(LOG);
  renameSync(project.path('docs/adr'), project.path('adr'));
  assert.match(project.ok('import-adr adr').stdout, /^Imported 0 records; 3 imported earlier/);

  withRecords(
    {
      '0006-use-sqlite.md': nygard(6, 'Use SQLite'),
      '0003-use-postgres.md': nygard(3, 'Use Postgres', 'Superseded by 0006'),
    },
    'adr',
    project,
  );
  assert.deepEqual(project.json('import-adr adr').links, [
    { newer: 'D-006', relation: 'supersedes', older: 'D-003', partial: false },
  ]);
  assert.ok(project.read(LOG).startsWith(first));

  project.write('adr/0006-use-sqlite.md', nygard(6, 'Use SQLite', 'Accepted\nAmends ADR-1'));
  assert.match(project.ok('import-adr adr').stdout, /it now amends D-004, which D-006 does not say/);
});

test('a second folder with the same names is not taken for the first', async () => {
  const project = withRecords({ '0002-db.md': nygard(2, 'Db') }, 'a');
  withRecords(
    { '0002-db.md': nygard(2, 'Db', 'Superseded by ADR-3'), '0003-x.md': nygard(3, 'X') },
    'b',
    project,
  );
  project.ok('import-adr a');
  assert.deepEqual(
    project.json('import-adr b').links.map(({ older }) => older),
    ['D-004'],
  );
  assert.deepEqual(api.getDecisionLineage(await project.model(), 2).declared_successors, []);
});

test('a record gives the same entry however it was saved', () => {
  const text = nygard(2, 'Café', 'Accepted', 'Été.');
  const logs = [text, crlf(text), `\ufeff${text}`, utf16(crlf(text))].map((saved) => {
    const project = withRecords({ '0002-a.md': saved });
    project.ok('import-adr docs/adr');
    return project.read(LOG);
  });
  assert.equal(new Set(logs).size, 1);
});

test('what cannot be read is reported, and its number kept free', () => {
  const project = withRecords({
    '0002-latin.md': Buffer.from(nygard(2, 'Café'), 'latin1'),
    '0003-conflict.md': nygard(3, 'C', 'Accepted', '<<<<<<< HEAD\nx'),
    'cache.md': '# Cache\n\nStatus: Superseded\n',
  });
  project.write('../secret.md', nygard(4, 'Secret'));
  symlinkSync(project.path('../secret.md'), project.path('docs/adr/0004-link.md'));
  const { stdout } = project.ok('import-adr docs/adr');
  assert.match(
    stdout,
    /cache\.md: D-005.*not valid UTF-8.*outside the project.*merge conflict.*no record is clearly its successor/s,
  );
  assert.doesNotMatch(project.read(LOG), /Secret/);
  project.refuses(/is not a folder/, 'import-adr nowhere');
  project.refuses(/decision log itself/, 'import-adr .compass/decisions');
  project.write('empty/README.md', '# None');
  project.refuses(/holds no decision record/, 'import-adr empty');
});

test('a record that would overfill a log starts the next one', async () => {
  const text = (megabytes) => `${'word '.repeat(199)}word\n`.repeat(megabytes * 1000);
  const project = withRecords({
    '0002-a.md': nygard(2, 'A', 'Accepted', text(7)),
    '0003-b.md': nygard(3, 'B', 'Accepted', text(11)),
  });
  project.ok('import-adr docs/adr');
  assert.deepEqual((await project.scan()).errors, []);
  assert.equal(project.list('.compass/decisions').filter((name) => name.startsWith('adr')).length, 2);
});
