// Answers the requests about time and processes. Node's heavier modules load on use.

const fs = process.getBuiltinModule('node:fs');
const { attempt } = require('./files.cjs');

/**
 * @import { Folders, GitExit, Identity, Moment, Process } from '../operations.cjs'
 * @import { Handlers } from './types.cjs'
 */

// A hook that calls us sets these for its own repository.
const GIT_LOCATIONS = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];

/** @satisfies {Partial<Handlers>} */
const handlers = {
  workingFolder: () => process.cwd(),
  variable: ({ name }, { environment: { env = process.env } }) =>
    Object.hasOwn(env, name) ? env[name] : null,
  excluded: ({ paths }, { environment }) => paths.map((path) => Boolean(environment.exclude?.(path))),
  sleep: ({ ms }) => new Promise((wake) => setTimeout(wake, ms)),

  /** @returns {Moment} */
  now: () => ({ epochMs: Date.now(), offsetMinutes: -new Date().getTimezoneOffset() }),

  /** @returns {Folders} */
  folders() {
    const [os, { resolve }] = [process.getBuiltinModule('node:os'), process.getBuiltinModule('node:path')];
    return { home: resolve(os.homedir()), temp: resolve(os.tmpdir()) };
  },

  /** @returns {Identity} */
  identity() {
    const namespace = attempt(() => fs.readlinkSync('/proc/self/ns/pid'));
    const machine =
      `${process.getBuiltinModule('node:os').hostname()} ${'Ok' in namespace ? namespace.Ok : ''}`.trim();
    return { pid: process.pid, machine, seed: Math.floor(Math.random() * Number.MAX_SAFE_INTEGER) };
  },

  /** @returns {Process | null} */
  process({ pid }) {
    const signal = attempt(() => process.kill(pid, 0));
    if ('Err' in signal && signal.Err.code !== 'EPERM') return null;
    const details = attempt(() => (process.platform === 'linux' ? fromProc(pid) : fromPs(pid)));
    return 'Ok' in details ? details.Ok : { startedMs: null };
  },

  /** @returns {GitExit} */
  git({ folder, args, timeLimitMs }, exchange) {
    // Without optional locks, `git status` leaves the index alone and blocks nobody.
    /** @type {NodeJS.ProcessEnv} */
    const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
    for (const name of GIT_LOCATIONS) delete env[name];
    const options = { cwd: folder, env, input: exchange.bytesIn ?? '', timeout: timeLimitMs ?? undefined };
    const { status, stdout, stderr } = spawn('git', args, options);
    exchange.bytesOut = stdout;
    return { status: status ?? 128, stderr: stderr.toString() };
  },

  fetch: (request, exchange) => require('./network.cjs').send(request, exchange),
};

/**
 * See proc_pid_stat(5): after the name come the state and, 19 fields on, the start in 1/100 s since boot.
 * @param {number} pid
 */
function fromProc(pid) {
  const [theirs, ours] = [pid, 'self'].map((name) => {
    const stat = fs.readFileSync(`/proc/${name}/stat`, 'utf8');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  });
  // Measured from our own start, since a container may show an uptime of its own.
  const startedMs = performance.timeOrigin + (Number(theirs[19]) - Number(ours[19])) * 10;
  return theirs[0] === 'Z' ? null : { startedMs };
}

/** @param {number} pid */
function fromPs(pid) {
  const { stdout } = spawn('ps', ['-o', 'lstart=', '-p', String(pid)], {
    env: { ...process.env, LC_ALL: 'C' },
  });
  return { startedMs: Date.parse(stdout.toString()) || null };
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptionsWithBufferEncoding} options
 */
function spawn(command, args, options) {
  const result = process
    .getBuiltinModule('node:child_process')
    .spawnSync(command, args, { ...options, maxBuffer: Infinity });
  // A program that fails before it has read its input still has an exit status and a message.
  if (result.error && !result.status) throw result.error;
  return result;
}

module.exports = { handlers };
