// Answers the requests for the user, at a terminal or through what a caller of the API gave.

const fs = process.getBuiltinModule('node:fs');
const { attempt, patiently } = require('./files.cjs');

/** @import { Environment, Handlers } from './types.cjs' */

/** @satisfies {Partial<Handlers>} */
const handlers = {
  show: ({ text }) => print(2, text),

  prompt({ text, message, defaultValue }, { environment: { runtime, io } }) {
    if (runtime?.prompt) {
      const answer = runtime.prompt({ type: 'input', message, defaultValue });
      return Promise.resolve(answer).then((typed) => String(typed ?? ''));
    }
    if (io?.stdout) io.stdout.write(text);
    else print(2, text);
    return runtime?.stdin
      ? lineFrom(/** @type {NodeJS.ReadableStream} */ (runtime.stdin))
      : lineFromTerminal();
  },
};

/** @param {NodeJS.ReadableStream} input */
async function lineFrom(input) {
  const lines = process.getBuiltinModule('node:readline').createInterface({ input });
  for await (const line of lines) {
    lines.close();
    return line;
  }
  return null;
}

function lineFromTerminal() {
  const [line, byte] = [/** @type {number[]} */ ([]), Buffer.alloc(1)];
  while (patiently(() => fs.readSync(0, byte)) > 0) {
    if (byte[0] === 0x0a) return Buffer.from(line).toString();
    line.push(byte[0]);
  }
  return null;
}

/**
 * Whether a call of the API may put questions.
 * @param {Environment} environment
 */
function canAsk({ runtime }) {
  return Boolean(runtime?.prompt || (runtime?.stdin ? runtime.stdin.isTTY : isTerminal(0)));
}

/** @param {number} fd */
function isTerminal(fd) {
  const stats = attempt(() => fs.fstatSync(fd));
  return 'Ok' in stats && stats.Ok.isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(fd);
}

/**
 * `process.stdout` takes milliseconds to set up. A reader that has left (`| head`) is no error.
 * @param {1 | 2} fd
 * @param {string} text
 */
function print(fd, text) {
  // Only the stream knows how to hand UTF-8 to a Windows console, and there it is synchronous.
  if (process.platform === 'win32' && isTerminal(fd))
    return void (fd === 1 ? process.stdout : process.stderr).write(text);
  const bytes = Buffer.from(text);
  try {
    for (let done = 0; done < bytes.length;) done += patiently(() => fs.writeSync(fd, bytes, done));
  } catch (error) {
    if (fd === 1 && /** @type {NodeJS.ErrnoException} */ (error).code !== 'EPIPE') throw error;
  }
}

module.exports = { handlers, canAsk, isTerminal, print };
