// A scratch project with a home and a temp folder of its own, and the commands to run in it.

import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { snapshot, writeFile } from './files.js';
import { CLOSE, doc, entry } from './memory.js';
import { ours } from './packages.js';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'vibecompass-test-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
// API calls run in this process, and must stay out of the real folders too.
Object.assign(process.env, { TMPDIR: scratch, VIBECOMPASS_CONFIG_DIR: join(scratch, 'config') });

/** The first argument of a command is split at spaces; the others go as they are. */
const argv = (words, rest) => [...words.split(' ').filter(Boolean), ...rest];

export class Project {
  /** An empty folder. */
  constructor() {
    this.home = mkdtempSync(join(scratch, 'home-'));
    this.dir = join(this.home, 'app');
    this.cwd = this.dir;
    this.tool = ours;
    this.env = {};
    mkdirSync(this.dir);
  }

  /** With `CLAUDE.md`, one doc and D-001. */
  static demo(...flags) {
    const project = new Project();
    project.ok('init --name Demo --mode local-only --repo-local app=. --with-claude', ...flags);
    project.write('.compass/architecture/a/login.md', doc());
    project.write('.compass/decisions/core.md', `# Core\n\n${entry('001', 'First')}`);
    return project;
  }

  /** The same project, with another `cwd`, `tool`, `env` or standard `input`. */
  with({ cwd = this.cwd, ...settings }) {
    mkdirSync(this.path(cwd), { recursive: true });
    return Object.assign(Object.create(this), settings, { cwd: this.path(cwd) });
  }

  /** Another folder as a project of its own, with the same home. */
  at(folder) {
    return this.with({ cwd: folder, dir: this.path(folder) });
  }

  path(name) {
    return resolve(this.dir, name);
  }

  get root() {
    return this.path('.compass');
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  write(name, content) {
    writeFile(this.path(name), content);
  }

  edit(name, change) {
    this.write(name, change(this.read(name)));
  }

  has(name) {
    return existsSync(this.path(name));
  }

  list(folder) {
    return readdirSync(this.path(folder)).sort();
  }

  snapshot() {
    return snapshot(this.dir);
  }

  get options() {
    const { PATH, VIBECOMPASS_ENGINE } = process.env;
    const env = { PATH, VIBECOMPASS_ENGINE, HOME: this.home, TMPDIR: this.home, TZ: 'UTC', ...this.env };
    return { cwd: this.cwd, env, encoding: 'utf8', input: this.input, maxBuffer: 1 << 28, timeout: 120_000 };
  }

  run(words, ...rest) {
    return spawnSync(process.execPath, [this.tool.bin, ...argv(words, rest)], this.options);
  }

  /** Without waiting. Rejects unless it succeeds. */
  launch(words, ...rest) {
    return promisify(execFile)(process.execPath, [this.tool.bin, ...argv(words, rest)], this.options);
  }

  /** A shell line, in which `vibecompass` is the tool. */
  shell(line) {
    const bin = join(this.tool.installedIn, 'node_modules/.bin');
    const { env, ...options } = this.options;
    return spawnSync('bash', ['-c', line], { ...options, env: { ...env, PATH: `${bin}:${env.PATH}` } });
  }

  tryGit(words, ...rest) {
    const identity = [
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.invalid',
      '-c',
      'core.editor=true',
    ];
    return spawnSync('git', [...identity, ...argv(words, rest)], this.options);
  }

  git(words, ...rest) {
    const { status, stdout, stderr } = this.tryGit(words, ...rest);
    assert.equal(status, 0, `git ${words} failed: ${stderr}${stdout}`);
    return stdout.trim();
  }

  ok(words, ...rest) {
    const result = this.run(words, ...rest);
    assert.equal(result.status, 0, `${words} failed: ${result.stderr}${result.stdout}`);
    return result;
  }

  json(words, ...rest) {
    return JSON.parse(this.ok(words, ...rest, '--json').stdout);
  }

  /** Asserts that the command fails with this message and changes no file. */
  refuses(message, words, ...rest) {
    const before = this.snapshot();
    const { status, stderr } = this.run(words, ...rest);
    assert.equal(status, 1, `${words} did not fail: ${stderr}`);
    assert.match(stderr, /^Error: /m);
    assert.match(stderr, message);
    assert.deepEqual(this.snapshot(), before);
  }

  start(id = 'auth', ...flags) {
    return this.ok('start-session --working-on Login --date 2026-03-04 --id', id, ...flags);
  }

  append(title, ...flags) {
    return this.ok(
      'append-decision --target core.md --decision Yes. --rationale Why. --title',
      title,
      ...flags,
    );
  }

  /** Gives the note. */
  close(...flags) {
    return this.read(this.json(CLOSE, ...flags).sessionFilePath);
  }

  async scan() {
    return (await ours.api()).scanProjectMemory(this.root);
  }

  async model() {
    return (await ours.api()).loadProjectReadModel(this.root);
  }
}
