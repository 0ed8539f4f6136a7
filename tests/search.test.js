import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { crlf, utf16 } from './support/memory.js';
import { ours } from './support/packages.js';
import { decision, ids, PAYMENTS, rootWith, shop } from './support/shop.js';

const api = await ours.api();
const search = async (project, query, options) =>
  (await api.searchProjectMemory({ rootDir: project.root, query, ...options })).results;
const CART = 'architecture/sales/cart.md';

test('a result has the passage that matched, its line and its successors', async () => {
  const project = shop();
  const [hit] = project.json('search refunded after delivery').results;
  assert.deepEqual(hit, {
    kind: 'decision',
    id: 'D-002',
    title: 'Refund within thirty days',
    path: 'decisions/payments.md',
    line: 8,
    excerpt: 'Decision: Customers get refunds for thirty days after delivery.',
    successors: ['D-006', 'D-005'],
  });
  assert.match(project.ok('search refund').stdout, /Superseded or amended by D-006, D-005/);

  const [{ id, line, excerpt }] = await search(project, 'mergeGuestCart');
  assert.equal(id, CART);
  assert.match(project.read(`.compass/${CART}`).split('\n')[line - 1], /mergeGuestCart/);
  assert.match(excerpt, /^At sign-in, `mergeGuestCart`.*asks\.$/);
});

test('identifiers, paths, numbers and every kind of file are found', async () => {
  const project = shop();
  const firsts = {
    round_line_tax: 'D-004',
    roundlinetax: 'D-004',
    guest: CART,
    'src/cart': CART,
    'D-003': 'D-003',
    webhooks: 'sessions/2026-01-03-1-card-payments.md',
  };
  for (const [query, first] of Object.entries(firsts))
    assert.equal((await search(project, query))[0].id, first, query);
  assert.deepEqual(ids(await search(project, 'card', { kind: 'decision' })), ['D-001']);
  assert.equal(project.json('search card --limit 1').results.length, 1);
  project.refuses(/possible values: doc, decision, note/, 'search card --kind x');
  project.refuses(/at least 1/, 'search card --limit 0');
  project.refuses(/query is required/, 'search', ' ');
});

test('the format’s own words and a task’s filler find nothing', async () => {
  for (const query of ['next steps', 'timestamp rationale', 'get a blog'])
    assert.deepEqual(await search(shop(), query), [], query);
});

test('words side by side outrank the same words apart, and code is shown as it is', async () => {
  const log = decision(1, 'A', 'Wait `2**n` at the rate limit.') + decision(2, 'B', 'Limit the error rate.');
  const [first] = await search(rootWith({ 'decisions/a.md': log }), 'rate limit');
  assert.deepEqual([first.id, first.excerpt], ['D-001', 'Decision: Wait `2**n` at the rate limit.']);
});

test('any script is found, with or without accents, and its filler decides nothing', async () => {
  const entries = [
    ['Đăng nhập', 'Chúng ta cần đăng nhập bằng thẻ.'],
    ['退款', '我们需要在七天内处理退款。'],
    ['ログイン', 'ログインにはパスキーを使ってください。'],
    ['Café', 'Le résumé du café. Sign JWTs for OAuth2.'],
    ['결제', '결제를 카드로 합니다.'],
  ];
  const project = rootWith({
    'decisions/a.md': entries.map((entry, at) => decision(at + 1, ...entry)).join(''),
  });
  const queries = [
    ['dang nhap', 'sửa lỗi đăng nhập'.normalize('NFD'), 'thẻ'],
    ['退款', '修复退款失败的问题', '款'],
    ['パスキー', 'ﾛｸﾞｲﾝのバグを修正する'],
    ['resume', 'CAFE', 'jwt', 'oauth'],
    ['결제'],
  ];
  const brief = (task) => api.buildSessionBrief({ rootDir: project.root, task });
  for (const [at, list] of queries.entries()) {
    for (const query of list) {
      assert.equal((await search(project, query))[0]?.id, `D-00${at + 1}`, query);
      assert.equal((await brief(query)).units[0]?.id, `lineage:D-00${at + 1}`, query);
    }
  }
  for (const task of [
    'Chúng ta cần dự báo thời tiết',
    '我们需要天气预报',
    'ダークモードを追加してください',
  ]) {
    assert.equal((await brief(task)).status, 'no-match', task);
  }
});

test('a file gives the same results however it was saved', async () => {
  const project = shop();
  const [log, expected] = [project.read(PAYMENTS), await search(project, 'refund tax')];
  for (const saved of [crlf(log), `\ufeff${log}`, utf16(crlf(log)), log.replaceAll('\n', '\r')]) {
    project.write(PAYMENTS, saved);
    assert.deepEqual(await search(project, 'refund tax'), expected);
  }
});

test('an excluded file is never opened, by its own name or a link', () => {
  const project = shop('brief:\n  exclude: ["Decisions/later.md", "sessions/**"]\n');
  symlinkSync(project.path('.compass/decisions/later.md'), project.path('.compass/architecture/alias.md'));
  symlinkSync(project.path('.compass/decisions/later.md'), project.path('source.js'));
  project.start();
  const probe = fileURLToPath(new URL('support/opened.cjs', import.meta.url));
  const watched = project.with({ env: { NODE_OPTIONS: `--require "${probe}"` } });
  for (const command of [
    'search refund window',
    'show 2',
    'brief --task refund --files source.js',
    'brief --check',
    'brief --write',
  ]) {
    const { stdout, stderr } = watched.ok(command);
    assert.match(stderr, /opened .*payments\.md/);
    assert.doesNotMatch(stderr, /opened .*(later|alias|source|card-payments|handoff|wip)\./, command);
    assert.doesNotMatch(stdout, /two weeks|D-005/);
    if (!/--(check|write)/.test(command)) assert.match(stdout + stderr, /successors may be missing/);
  }
});

test('a mistake in the settings opens nothing', () => {
  const project = shop('brief:\n  exlude: ["decisions/**"]\n');
  project.refuses(/unknown key brief\.exlude/, 'search refund');
  project.refuses(/unknown key brief\.exlude/, 'show 2');
});
