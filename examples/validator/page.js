// With a bundler, import from '@vibecompass/vibecompass/browser'.
import { init, validateDocsReviewOutput } from '../../npm/browser.js';

/** @import { ReviewProblem } from '../../npm/browser.js' */

const MOST_SHOWN = 200;
const input = /** @type {HTMLTextAreaElement} */ (document.querySelector('textarea'));
const summary = /** @type {HTMLElement} */ (document.querySelector('[role=status]'));
const list = /** @type {HTMLElement} */ (document.querySelector('ul'));

function check() {
  if (input.value.trim() === '') {
    summary.textContent = 'Paste a proposal. It stays on this page.';
    return list.replaceChildren();
  }
  const { ok, errors, warnings, docs, decisions } = validateDocsReviewOutput(input.value);
  const verdict = ok
    ? `Valid: ${count(docs, 'doc')}, ${count(decisions, 'decision')}`
    : `Not valid: ${count(errors, 'error')}`;
  summary.textContent = `${verdict}, ${count(warnings, 'warning')}`;
  list.replaceChildren(
    ...errors.slice(0, MOST_SHOWN).map((problem) => row('error', problem)),
    ...warnings.slice(0, MOST_SHOWN).map((problem) => row('warning', problem)),
  );
}

/**
 * @param {unknown[]} items
 * @param {string} noun
 */
function count({ length }, noun) {
  return `${length} ${noun}${length === 1 ? '' : 's'}`;
}

/**
 * @param {'error' | 'warning'} severity
 * @param {ReviewProblem} problem
 */
function row(severity, { line, path, message }) {
  const button = Object.assign(document.createElement('button'), { textContent: `Line ${line}` });
  button.addEventListener('click', () => select(line));
  const item = Object.assign(document.createElement('li'), { className: severity });
  item.append(button, ' ', [severity, path, message].filter(Boolean).join(': '));
  return item;
}

/** @param {number} line */
function select(line) {
  const lines = input.value.split('\n', line);
  const end = lines.join('\n').length;
  input.focus();
  input.setSelectionRange(end - lines[line - 1].length, end);
  input.scrollTop = (line - 4) * Number.parseFloat(getComputedStyle(input).lineHeight);
}

await init().catch((error) => {
  summary.textContent = `The validator cannot start: ${error.message}`;
  throw error;
});
input.addEventListener('input', check);
check();
