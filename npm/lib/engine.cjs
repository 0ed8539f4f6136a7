// Loads the core: the addon where one is built for this platform, else WebAssembly.

/**
 * @typedef {object} Call One operation in progress.
 * @property {(answer: string, bytes?: Uint8Array) => {done: boolean, json: string, bytes?: Uint8Array}} resume
 * @property {() => void} cancel
 * @typedef {{Call: new (operation: string, input: string) => Call}} Engine
 */

const ADDON = `${__dirname}/../dist/vibecompass.${process.platform}-${process.arch}.node`;
const WASM = `${__dirname}/../dist/wasm/vibecompass.js`;

/** @type {Engine | undefined} */
let engine;

/** @param {{isShortLived?: boolean}} [options] `isShortLived` allows tuning V8 for the whole process. */
function loadEngine({ isShortLived = false } = {}) {
  engine ??= choose(process.env.VIBECOMPASS_ENGINE, isShortLived);
  return engine;
}

/** After a trap, a WebAssembly instance's memory cannot be trusted. */
function discardEngine() {
  engine = undefined;
  delete require.cache[require('node:path').resolve(WASM)];
}

/**
 * @param {string | undefined} forced
 * @param {boolean} isShortLived
 * @returns {Engine}
 */
function choose(forced, isShortLived) {
  if (forced && forced !== 'addon' && forced !== 'wasm') {
    throw new Error(`VIBECOMPASS_ENGINE must be addon or wasm, not "${forced}"`);
  }
  if (forced !== 'wasm') {
    try {
      const addon = { exports: /** @type {Engine} */ ({}) };
      process.dlopen(addon, ADDON);
      return addon.exports;
    } catch (cause) {
      if (forced) throw cannotLoad('addon', cause);
    }
  }
  try {
    if (isShortLived) tuneForOneCommand();
    return require(WASM);
  } catch (cause) {
    throw cannotLoad('wasm', cause);
  }
}

/**
 * A process waits at exit for V8 to finish optimising, which by default takes longer than the whole
 * command. With this budget only the hot loops of a large root are optimised.
 */
function tuneForOneCommand() {
  require('node:v8').setFlagsFromString('--wasm-tiering-budget=200000000 --wasm-lazy-validation');
}

/**
 * @param {string} name
 * @param {unknown} cause
 */
function cannotLoad(name, cause) {
  return new Error(`cannot load the ${name} engine: ${/** @type {Error} */ (cause).message}`, { cause });
}

module.exports = { loadEngine, discardEngine };
