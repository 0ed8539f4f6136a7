// Review output as models write it, for tests to vary.

import { doc } from './memory.js';
import { Project } from './project.js';

export const OUTPUT = '.compass/state/docs-review-output.md';

export const docBlock = (path, content = doc(), fence = '```') =>
  `${fence}vibecompass-architecture-doc path=architecture/${path}\n${content}${fence}\n`;

export const planBlock = (plan) =>
  `\`\`\`vibecompass-coverage-plan version=1\n${JSON.stringify(plan, null, 2)}\n\`\`\`\n`;

export const decisionBlock = (title, target = 'core.md', decision = 'Yes.') =>
  `\`\`\`vibecompass-decision-recommendation target=decisions/${target}
**Title:** ${title}
**Decision:** ${decision}
**Rationale:** Why.
**Context:** Seen in the code.
\`\`\`
`;

/** The demo project, with a review requested and this output saved. */
export function reviewed(output) {
  const project = Project.demo();
  project.ok('docs-review');
  project.write(OUTPUT, output);
  return project;
}
