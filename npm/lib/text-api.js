// The functions of text alone, which Node and browsers share. Each entry gives them its own engine.

/**
 * @import * as Core from './operations.cjs'
 * @typedef {{path: string, content: string}} SourceText
 * @typedef {<Name extends keyof Core.Operations>(operation: Name, input: Core.Operations[Name]['input']) =>
 *   Core.Operations[Name]['output']} Run
 */

/** @param {Run} run */
export function textApi(run) {
  /** @param {Core.DocumentKind} kind */
  const extractor =
    (kind) =>
    (/** @type {SourceText} */ { path, content }) =>
      run('extractRelations', [{ path, kind, content }]);

  return {
    /**
     * @param {string} text
     * @param {Core.ReviewContext | null} [context]
     */
    validateDocsReviewOutput: (text, context) =>
      run('validateDocsReviewOutput', [
        String(text ?? ''),
        { inventory: context?.inventory, hasAnchors: Boolean(context?.hasAnchors) },
      ]),
    /** @param {readonly SourceText[]} files */
    validateMemoryFiles: (files) =>
      run('validateMemoryFiles', [Array.from(files, ({ path, content }) => ({ path, content }))]),
    /** @param {string | null | undefined} body */
    detectChangelogShapedLines: (body) => run('detectChangelogShapedLines', [String(body ?? '')]),
    extractArchitectureDocCitations: extractor('architecture'),
    extractDecisionFileRelations: extractor('decision'),
    extractSessionNoteRelations: extractor('session'),
    /** @param {string} text */
    parseDecisionEntries: (text) => run('parseDecisionEntries', [String(text ?? '')]),
    /** @param {string} text */
    scanDecisionReferences: (text) => run('scanDecisionReferences', [String(text ?? '')]),
  };
}
