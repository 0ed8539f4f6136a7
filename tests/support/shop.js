// A small web shop's memory, for the brief and search.

import { decisionId } from './make-root.js';
import { doc } from './memory.js';
import { Project } from './project.js';

export const decision = (number, title, text, more = '') =>
  `### ${decisionId(number)} — ${title}\n**Timestamp:** 2026-01-02 10:00\n` +
  `**Decision:** ${text}\n**Rationale:** It is simple.\n${more}\n`;

export const PAYMENTS = '.compass/decisions/payments.md';

/** With no file but `project.yaml` and these. */
export function rootWith(files, settings = '') {
  const project = new Project();
  project.write(
    '.compass/project.yaml',
    `format_version: 1\nname: Shop\nmode: local-only\nrepos:\n  - id: app\n    path: .\n${settings}`,
  );
  for (const [path, text] of Object.entries(files)) project.write(`.compass/${path}`, text);
  return project;
}

export function shop(settings) {
  const payments = [
    decision(1, 'Charge cards through Stripe', 'Every card payment goes through Stripe Checkout.'),
    decision(2, 'Refund within thirty days', 'Customers get refunds for thirty days after delivery.'),
    decision(4, 'Round tax on each line', 'Tax is rounded half-even by `roundLineTax`.'),
  ];
  const later = [
    decision(5, 'Shorter window', 'The window is two weeks. Supersedes D-002.'),
    decision(6, 'Exception for gifts', 'Gifts get longer.', '**Amends:** D-005 — the deadline\n'),
    decision(7, 'Marketplace', 'Sellers bill directly. This may supersede D-001.'),
  ];
  const cart = doc({
    domain: 'Sales',
    feature: 'Cart',
    component: 'Store',
    files: '- `app:src/cart/`',
    details:
      'Baskets are kept in Redis.\n\nAt sign-in, `mergeGuestCart` joins two baskets, logging as D-003 asks.',
  });
  const note =
    '# Session — 2026-01-03-1 — Card payments\n\n## Completed\n- Wired up the webhook.\n\n' +
    '## Decisions made\n- D-001 — Charge cards\n\n## Next session should start with\n1. Receipts.\n';
  return rootWith(
    {
      'architecture/auth/login.md': doc({ details: 'Passwords are hashed with bcrypt.' }),
      'architecture/sales/cart.md': cart,
      'decisions/cross-cutting.md': decision(3, 'Structured output', 'Emit JSON lines, never prose.'),
      'decisions/later.md': later.join(''),
      'decisions/payments.md': payments.join(''),
      'sessions/2026-01-03-1-card-payments.md': note,
    },
    settings,
  );
}

export const ids = (units) => units.map(({ id }) => id);
