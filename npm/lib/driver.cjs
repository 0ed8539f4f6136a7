// Runs an operation by answering its requests. The one loop serves both engines.

const { loadEngine, discardEngine } = require('./engine.cjs');
const files = require('./host/files.cjs');
const system = require('./host/system.cjs');
const terminal = require('./host/terminal.cjs');

/**
 * @import { Failure, Operations, Request } from './operations.cjs'
 * @import { Environment, Exchange, Handlers } from './host/types.cjs'
 */

/** @type {Handlers} */
const handlers = { ...files.handlers, ...system.handlers, ...terminal.handlers };

/**
 * @template {keyof Operations} Name
 * @param {Name} operation
 * @param {Operations[Name]['input']} input
 * @param {Environment} [environment]
 * @returns {Promise<Operations[Name]['output']>}
 */
async function run(operation, input, environment = {}) {
  const conversation = converse(operation, input, environment);
  let step = conversation.next();
  while (!step.done) {
    step = await step.value.then(
      (answer) => conversation.next(answer),
      (fault) => conversation.throw(fault),
    );
  }
  return step.value;
}

/**
 * For operations that never wait.
 * @template {keyof Operations} Name
 * @param {Name} operation
 * @param {Operations[Name]['input']} input
 * @returns {Operations[Name]['output']}
 */
function runSync(operation, input) {
  return converse(operation, input, {}).next().value;
}

/**
 * Yields each answer that has to be awaited.
 * @param {string} operation
 * @param {unknown[]} input
 * @param {Environment} environment
 * @returns {Generator<Promise<unknown>, any, any>}
 */
function* converse(operation, input, environment) {
  const call = new (loadEngine().Call)(operation, JSON.stringify(input, wellFormed));
  /** @type {Exchange} */
  const exchange = { environment, locks: new Map() };
  let step;
  try {
    step = call.resume('');
    while (!step.done) {
      /** @type {Request} */
      const request = JSON.parse(step.json);
      exchange.bytesIn = step.bytes;
      exchange.bytesOut = undefined;
      let answer = files.attempt(() => handlers[request.op](/** @type {never} */ (request), exchange));
      if ('Ok' in answer && answer.Ok instanceof Promise) {
        answer = yield answer.Ok.then(
          (Ok) => ({ Ok }),
          (error) => ({ Err: files.toHostError(error) }),
        );
      }
      if ('Ok' in answer) answer.Ok ??= null;
      step = call.resume(JSON.stringify(answer), exchange.bytesOut);
    }
    call.cancel();
  } catch (error) {
    discardEngine();
    throw error;
  } finally {
    for (const folder of exchange.locks.keys())
      files.attempt(() => files.handlers.unlock({ folder }, exchange));
  }
  const outcome = JSON.parse(step.json);
  if ('Err' in outcome) throw toError(outcome.Err);
  return outcome.Ok;
}

/**
 * Rust's strings cannot hold half a surrogate pair, and JSON would turn NaN into an absent value.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  return typeof value === 'string' ? value.toWellFormed() : value;
}

/** @param {Failure} failure */
function toError({ kind, message }) {
  return Object.assign(
    new (kind === 'out-of-range' ? RangeError : Error)(message),
    { code: kind },
    kind === 'locked' && { name: 'MemoryRootLockError' },
  );
}

module.exports = { run, runSync };
