// Writes a clean synthetic workspace, for timing and for comparison with the reference.

import { join } from 'node:path';
import { writeFile } from './files.js';
import { seeded, times } from './random.js';

// "usual" is a year of daily use.
export const SIZES = {
  small: { docs: 12, decisions: 30, notes: 15 },
  usual: { docs: 150, decisions: 400, notes: 300 },
  large: { docs: 1500, decisions: 4000, notes: 3000 },
};

const SYLLABLES = 'ba be cor da den fi gra hal in jo ka lem mo nu or pli qua ro sen ti ul ver wa xi'.split(
  ' ',
);
const COMMON = 'the a of to and is in for when with by each that from on its before after not'.split(' ');

const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const decisionId = (number) => `D-${String(number).padStart(3, '0')}`;

export function makeRoot(dir, sizeName, seed) {
  const size = SIZES[sizeName];
  const { random, between, pick } = seeded(seed);
  const VOCABULARY = times(6000, () => times(between(2, 4), () => pick(SYLLABLES)).join(''));
  const word = () => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1];
  const title = (count) => capital(times(count, word).join(' '));
  const sourcePath = () => `src/${word()}/${word()}.ts`;

  function token() {
    const roll = random();
    if (roll < 0.4) return pick(COMMON);
    if (roll < 0.43) return `\`${word()}()\``;
    if (roll < 0.435) return `(${decisionId(between(1, size.decisions))})`;
    return word();
  }
  const sentence = () => `${title(1)} ${times(between(8, 20), token).join(' ')}.`;
  const paragraph = () => times(between(2, 5), sentence).join(' ');
  const bullets = (count, make = sentence) => times(count, () => `- ${make()}`).join('\n');
  const day = (index) => new Date(Date.UTC(2024, 0, 1 + Math.floor(index / 3))).toISOString().slice(0, 10);

  const write = (path, ...blocks) => writeFile(join(dir, path), `${blocks.join('\n\n')}\n`);

  write(
    '.compass/project.yaml',
    'format_version: 1\nname: Synthetic\nmode: local-only\nrepos:\n  - id: app\n    source: local\n    path: .',
  );
  write('.compass/.gitignore', 'state/\nsessions/active/');
  write('.compass/context.md', '# Context');
  write('CLAUDE.md', '# Synthetic');

  const domains = times(Math.ceil(Math.sqrt(size.docs) / 2), (index) => `${word()}${index}`);

  for (let index = 0; index < size.docs; index++) {
    const domain = pick(domains);
    const feature = `${word()}${index % 7}`;
    const status = pick(['Complete', 'In progress', 'Not started']);
    write(
      `.compass/architecture/${domain}/${feature}/part-${index}.md`,
      `---\ndomain: ${capital(domain)}\nfeature: ${capital(feature)}\ncomponent: ${title(2)}\nstatus: ${status}\nrepo: app\n---`,
      `## Description\n${paragraph()}`,
      `## Review metadata\n- Evidence: \`app:${sourcePath()}\`\n- Blindspots: ${sentence()}`,
      '## Details',
      ...times(between(3, 9), () => `### ${title(3)}\n${paragraph()}\n\n${bullets(between(1, 4))}`),
      `\`\`\`ts\nexport const ${word()} = ${word()}(${word()});\n\`\`\``,
      `## Retrieval guidance\n${bullets(2)}`,
      `## Next steps\n${bullets(2)}`,
      `## Involved files\n${bullets(between(2, 8), () => `\`app:${sourcePath()}\``)}`,
    );
  }

  const entriesByDomain = new Map(domains.map((domain) => [domain, []]));
  for (let number = 1; number <= size.decisions; number++) {
    const declares = number > 5 && random() < 0.12;
    const lineage = declares
      ? ` ${pick(['Supersedes', 'Amends'])} ${decisionId(between(1, number - 1))}.`
      : '';
    entriesByDomain
      .get(pick(domains))
      .push(
        `### ${decisionId(number)} — ${title(6)}\n**Timestamp:** ${day(number)} 10:00 UTC\n` +
          `**Decision:** ${paragraph()}${lineage}\n**Rationale:** ${paragraph()}`,
      );
  }
  for (const [domain, entries] of entriesByDomain) {
    if (entries.length > 0)
      write(`.compass/decisions/${domain}.md`, `# ${capital(domain)} decisions`, ...entries);
  }

  for (let index = 0; index < size.notes; index++) {
    const name = `${day(index)}-${(index % 3) + 1}`;
    write(
      `.compass/sessions/${name}-${word()}.md`,
      `# Session — ${name} — ${title(4)}`,
      `## What we worked on\n${paragraph()}`,
      `## Completed\n${bullets(between(4, 12))}\n- Changed \`app:${sourcePath()}\`.`,
      `## Decisions made\n- ${decisionId(between(1, size.decisions))} — ${title(5)}`,
      '## Models used\n- None recorded.',
      `## Blockers / open questions\n${bullets(1)}`,
      `## Next session should start with\n1. ${sentence()}`,
    );
  }
}
