// Texts that scan clean, for tests to vary.

export const START = '<!-- vibecompass:start - managed by VibeCompass, do not edit -->';
export const END = '<!-- vibecompass:end -->';

export const CLOSE =
  'close-session --title Login --completed Built --next-step Test ' +
  '--architecture-docs updated --decision-log updated --session-maintenance updated';

export function doc({ files = '- `app:src/login.ts`', details = 'How.', ...fields } = {}) {
  const all = {
    domain: 'Auth',
    feature: 'Login',
    component: 'Form',
    status: 'Complete',
    repo: 'app',
    ...fields,
  };
  const frontmatter = Object.entries(all).flatMap(([key, value]) => (value ? `${key}: ${value}\n` : []));
  return `---
${frontmatter.join('')}---

## Description
What.

## Review metadata
- Evidence: \`app:src/login.ts\`
- Blindspots: None.

## Details
${details}

## Retrieval guidance
- When.

## Next steps
- Later.

## Involved files
${files}
`;
}

export const entry = (number, title) =>
  `### D-${number} — ${title}\n**Timestamp:** 2026-01-02 10:00\n**Decision:** Yes.\n**Rationale:** Why.\n`;

export const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
export const crlf = (text) => text.replaceAll('\n', '\r\n');
export const codes = (findings) => findings.map(({ code }) => code);
export const count = (text, part) => text.split(part).length - 1;
