// Answers the requests about files. Synchronous calls are several times faster than the thread pool.

const fs = process.getBuiltinModule('node:fs');
const { basename, dirname, join, resolve } = process.getBuiltinModule('node:path');

/**
 * @import { Entry, HostError, Listing, Tree } from '../operations.cjs'
 * @import { Exchange, Handlers } from './types.cjs'
 */

const IF_THERE = /** @type {const} */ ({ throwIfNoEntry: false });
const WITH_TYPES = /** @type {const} */ ({ withFileTypes: true });
const MAX_LINKS = 40;

/** @satisfies {Partial<Handlers>} */
const handlers = {
  exist: ({ paths }) => paths.map((path) => fs.existsSync(path)),
  inspect: ({ paths }) => paths.map((path) => attempt(() => inspect(path))),

  read({ paths }, exchange) {
    const sink = new Sink();
    const lengths = paths.map((path) => attempt(() => withFile(path, 'r', (fd) => sink.drain(fd))));
    exchange.bytesOut = sink.bytes();
    return lengths;
  },

  readInput({ path, limit }, exchange) {
    const sink = new Sink();
    if (path === null) sink.drain(0, limit);
    else withFile(path, 'r', (fd) => sink.drain(fd, limit));
    exchange.bytesOut = sink.bytes();
  },

  list: ({ folders }) => folders.map((folder) => attempt(() => list(folder))),

  walk({ folder, skip, limit }, exchange) {
    /** @type {Tree} */
    const tree = { files: [], links: [], failures: [] };
    /** @type {number[]} */
    const stamps = [];
    const pending = [''];
    for (const above of pending) {
      try {
        for (const entry of fs.readdirSync(`${folder}/${above}`, WITH_TYPES)) {
          const path = above + entry.name;
          if (entry.name[0] === '.' || path === skip) continue;
          if (tree.files.length + tree.links.length > limit) return tree;
          if (entry.isFile()) {
            const stats = fs.lstatSync(`${folder}/${path}`, IF_THERE);
            if (!stats) continue;
            stamps.push(stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino);
            tree.files.push(path);
          } else if (entry.isDirectory()) pending.push(`${path}/`);
          else if (entry.isSymbolicLink()) tree.links.push(path);
        }
      } catch (error) {
        tree.failures.push([above.slice(0, -1), toHostError(error)]);
      }
    }
    exchange.bytesOut = new Uint8Array(new Float64Array(stamps).buffer);
    return tree;
  },

  makeFolder: ({ folder, private: isPrivate }) =>
    fs.mkdirSync(folder, { recursive: true, mode: isPrivate ? 0o700 : 0o777 })?.replace(/^\\\\\?\\/, ''),

  write({ path, like }, { bytesIn = new Uint8Array() }) {
    const model = like === null ? undefined : fs.statSync(like, IF_THERE);
    // Creating it afresh never writes through a link that was left under this name.
    remove(path);
    withFile(path, 'wx', (fd) => {
      if (model) {
        // Only root may give a file away, and some file systems have neither owners nor modes.
        attempt(() => fs.fchownSync(fd, model.uid, model.gid));
        attempt(() => fs.fchmodSync(fd, model.mode));
      }
      fs.writeFileSync(fd, bytesIn);
      fs.fsyncSync(fd);
    });
  },

  rename: ({ from, to }) => fs.renameSync(from, to),
  remove: ({ path }) => remove(path),
  removeEmptyFolder: ({ folder }) => fs.rmdirSync(folder),

  lock({ folder, owner }, { locks }) {
    fs.mkdirSync(folder);
    try {
      fs.writeFileSync(`${folder}/owner.json`, owner);
    } catch (error) {
      remove(folder);
      throw error;
    }
    locks.set(folder, owner);
    return fs.statSync(folder).mtimeMs;
  },

  /**
   * @param {{folder: string}} request
   * @param {Exchange} exchange
   */
  unlock({ folder }, { locks }) {
    const owner = `${folder}/owner.json`;
    if (fs.existsSync(owner) && fs.readFileSync(owner, 'utf8') === locks.get(folder)) {
      // One rename frees the lock, so no crash can leave it standing without an owner.
      const aside = `${folder}.released-${process.pid}`;
      fs.renameSync(folder, aside);
      fs.unlinkSync(`${aside}/owner.json`);
      remove(aside);
    }
    locks.delete(folder);
  },
};

/**
 * A system error becomes an answer. Any other is a fault of the program, and is thrown on.
 * @template T
 * @param {() => T} action
 * @returns {{Ok: T} | {Err: HostError}}
 */
function attempt(action) {
  try {
    return { Ok: action() };
  } catch (error) {
    return { Err: toHostError(error) };
  }
}

/**
 * @param {any} error
 * @returns {HostError}
 */
function toHostError(error) {
  if (typeof error?.code !== 'string') throw error;
  // The core names the path itself.
  return { code: error.code, message: error.message.replace(/^(E[A-Z]+): (.+?), .*/s, '$2 ($1)') };
}

/**
 * @param {string} path
 * @returns {Entry}
 */
function inspect(path) {
  const stats = fs.statSync(path, IF_THERE);
  const real = realPath(path, MAX_LINKS, stats !== undefined);
  if (!stats) return { kind: 'missing', real, size: 0, modifiedMs: 0 };
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
  return { kind, real, size: stats.size, modifiedMs: stats.mtimeMs };
}

/** @param {string} folder */
function list(folder) {
  /** @type {Listing} */
  const listing = { files: [], folders: [], links: [] };
  for (const entry of fs.readdirSync(folder, WITH_TYPES)) {
    if (entry.isFile()) {
      const size = attempt(() => fs.lstatSync(`${folder}/${entry.name}`).size);
      listing.files.push([entry.name, 'Ok' in size ? size.Ok : null]);
    } else if (entry.isDirectory()) listing.folders.push(entry.name);
    else if (entry.isSymbolicLink()) listing.links.push(entry.name);
  }
  return listing;
}

/**
 * Where the path leads, or would lead if something were there.
 * @param {string} path
 * @param {number} linksLeft
 * @param {boolean} wasThere Asking first is cheaper than an exception.
 * @returns {string}
 */
function realPath(path, linksLeft, wasThere = fs.existsSync(path)) {
  if (dirname(path) === path) return fs.realpathSync.native(path);
  try {
    if (wasThere) return fs.realpathSync.native(path);
  } catch (error) {
    // Another process may have removed it since.
    if (toHostError(error).code !== 'ENOENT') throw error;
  }
  if (linksLeft === 0) throw Object.assign(new Error('too many links'), { code: 'ELOOP' });
  const folder = realPath(dirname(path), linksLeft);
  const place = join(folder, basename(path));
  const isLink = fs.lstatSync(place, IF_THERE)?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, fs.readlinkSync(place)), linksLeft - 1) : place;
}

/** @param {string} path */
function remove(path) {
  const stats = fs.lstatSync(path, IF_THERE);
  if (!stats) return;
  // The recursive form takes a millisecond to load, and is seldom needed.
  if (!stats.isDirectory()) fs.unlinkSync(path);
  else if (fs.readdirSync(path).length === 0) fs.rmdirSync(path);
  else fs.rmSync(path, { recursive: true, force: true });
}

/**
 * @template T
 * @param {string} path
 * @param {string} flags
 * @param {(fd: number) => T} use
 */
function withFile(path, flags, use) {
  const fd = fs.openSync(path, flags);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/**
 * A pipe or a terminal that another process made non-blocking says "later" instead of waiting.
 * @param {() => number} transfer
 */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = toHostError(error);
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

/** Gathers files end to end. The core has copied one answer before it asks again, so the buffer is shared. */
class Sink {
  static #buffer = Buffer.allocUnsafeSlow(1 << 21);
  #buffered = Sink.#buffer;
  #length = 0;

  /**
   * Reads to the end, or until past `limit`, and gives the count.
   * @param {number} fd
   */
  drain(fd, limit = Number.POSITIVE_INFINITY) {
    let end = this.#length;
    for (let count = 1; count > 0 && end - this.#length <= limit; end += count) {
      if (end === this.#buffered.length) this.#buffered = Buffer.concat([this.#buffered], 2 * end);
      count = patiently(() => fs.readSync(fd, this.#buffered, end, this.#buffered.length - end, null));
    }
    const total = end - this.#length;
    this.#length = end;
    return total;
  }

  bytes() {
    return this.#buffered.subarray(0, this.#length);
  }
}

module.exports = { handlers, attempt, patiently, toHostError };
