// Loads the core: the addon where one is built for this platform, else WebAssembly.

/**
 * @typedef {object} Call One operation in progress.
 * @property {(answer: string, bytes?: Uint8Array) => {done: boolean, json: string, bytes?: Uint8Array}} resume
 * @property {() => void} cancel
 * @typedef {{Call: new (operation: string, input: string) => Call}} Engine
 */

// In a bundle there is no folder of ours, and so no addon and no module file.
const DIST = typeof __dirname === 'string' ? `${__dirname}/../dist` : null;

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
      if (DIST === null) throw new Error('a bundle has none');
      process.dlopen(addon, `${DIST}/vibecompass.${process.platform}-${process.arch}.node`);
      return addon.exports;
    } catch (cause) {
      if (forced) throw cannotLoad('addon', cause);
    }
  }
  try {
    if (isShortLived) tuneForOneCommand();
    return startWasm();
  } catch (cause) {
    throw cannotLoad('wasm', cause);
  }
}

function startWasm() {
  const fs = process.getBuiltinModule('node:fs');
  const file = `${DIST}/wasm/vibecompass.wasm`;
  // Bundlers follow these two calls, so a bundle holds the whole engine.
  const glue = require('../dist/wasm/glue.cjs')();
  const unpack = () => {
    const packed = Buffer.from(require('../dist/wasm/packed.cjs'), 'base64');
    return process.getBuiltinModule('node:zlib').brotliDecompressSync(packed);
  };
  glue.initSync({ module: DIST && fs.existsSync(file) ? fs.readFileSync(file) : unpack() });
  return glue;
}

/**
 * A process waits at exit for V8 to finish optimising, which by default takes longer than the whole
 * command. With this budget only the hot loops of a large root are optimised.
 */
function tuneForOneCommand() {
  process
    .getBuiltinModule('node:v8')
    .setFlagsFromString('--wasm-tiering-budget=200000000 --wasm-lazy-validation');
}

/**
 * @param {string} name
 * @param {unknown} cause
 */
function cannotLoad(name, cause) {
  return new Error(`cannot load the ${name} engine: ${/** @type {Error} */ (cause).message}`, { cause });
}

module.exports = { loadEngine, discardEngine };
