// Generated from core/api/src/constants.rs by `npm run generate`.

/** @type {import('./operations.cjs').Constants} */
export const constants = {
  "packageVersion": "0.19.0",
  "stateVersion": 1,
  "docSoftSizeLimitBytes": 12000,
  "agentFormats": [
    "claude_md",
    "agents_md",
    "cursor_rules",
    "copilot_instructions"
  ],
  "lineageContractVersion": 1,
  "relationKinds": [
    "cites",
    "references",
    "made",
    "supersedes",
    "amends",
    "preserves",
    "unknown"
  ],
  "declaredRelationKinds": [
    "supersedes",
    "amends",
    "preserves"
  ],
  "briefContractVersion": 2,
  "briefDefaultBudget": 6000,
  "briefMinBudget": 800,
  "briefReserveTokens": 600,
  "briefFollowUpCap": 12,
  "briefStatuses": [
    "complete",
    "partial",
    "incomplete",
    "no-match"
  ],
  "overviewPath": "architecture/overview/project-shape.md"
};
