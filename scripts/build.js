// Builds the parts named on the command line into npm/dist, installing what each needs.

import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { brotliCompressSync, constants, deflateRawSync } from 'node:zlib';
import { installed, output, repo, run, runTool } from './shell.js';

const WASM_TARGET = 'wasm32-unknown-unknown';
// 0.15.2 is locked to webpki-roots 1.0.11, which `cargo install` cannot find.
const WASM_PACK_VERSION = '0.15.1';
const dist = join(repo, 'npm/dist');
const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');

// Standard output belongs to whoever called us: `npm pack` prints the tarball's name there.
/** @type {import('node:child_process').SpawnSyncOptions} */
const quietly = { stdio: ['ignore', 2, 2] };

function targetFolder() {
  return JSON.parse(output('cargo', ['metadata', '--no-deps', '--format-version=1'])).target_directory;
}

/** @type {Record<string, () => void>} */
const parts = {
  addon() {
    run('cargo', ['build', '--release', '--locked', '--package', 'vibecompass-addon'], quietly);
    const names = { darwin: 'libvibecompass_addon.dylib', win32: 'vibecompass_addon.dll' };
    const library = names[/** @type {keyof typeof names} */ (process.platform)] ?? 'libvibecompass_addon.so';
    const addon = join(dist, `vibecompass.${process.platform}-${process.arch}.node`);
    // Writing over a library that a process has loaded would crash that process.
    rmSync(addon, { force: true });
    copyFileSync(join(targetFolder(), 'release', library), addon);
  },

  wasm() {
    const { module, glue } = buildWasm('node', 'wasm');
    const packed = brotliCompressSync(module, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
    writeFiles('wasm', {
      'vibecompass.wasm': module,
      'glue.cjs': `module.exports = ${glue};\n`,
      'packed.cjs': `module.exports = '${packed.toString('base64')}';\n`,
    });
  },

  browser() {
    const { module, glue } = buildWasm('browser', 'browser');
    // Packed first, since gzip finds few repeats in base64. Browsers have no synchronous way to unpack.
    const packed = deflateRawSync(module, { level: 9 }).toString('base64');
    const contents = `import { inflateSync } from 'fflate';
      export const newGlue = ${glue};
      export const unpack = () => inflateSync(Uint8Array.from(atob('${packed}'), (c) => c.charCodeAt(0)));`;
    const esbuild = createRequire(import.meta.url)(installed('esbuild'));
    esbuild.buildSync({
      stdin: { contents, resolveDir: repo },
      outfile: join(dist, 'browser/engine.js'),
      banner: { js: '/*! Includes fflate. MIT License, Copyright (c) Arjun Barrett. */' },
      bundle: true,
      minify: true,
      format: 'esm',
    });
  },

  /** The types of what the other parts generate, so that the shim can be checked without them. */
  declarations() {
    const glue =
      '{ initSync(options: { module: unknown }): void; Call: any; call(...args: string[]): string }';
    writeFiles('wasm', {
      'glue.d.cts': `declare function newGlue(): ${glue};\nexport = newGlue;\n`,
      'packed.d.cts': 'declare const packed: string;\nexport = packed;\n',
    });
    writeFiles('browser', {
      'engine.d.ts': `export function newGlue(): ${glue};\nexport function unpack(): Uint8Array<ArrayBuffer>;\n`,
    });
  },

  types() {
    parts.declarations();
    rmSync(join(dist, 'types'), { recursive: true, force: true });
    runTool('typescript/bin/tsc', ['--project', 'npm']);
    for (const file of ['lib/operations.d.cts', 'lib/host/types.d.cts']) {
      cpSync(join(repo, 'npm', file), join(dist, 'types', file));
    }
  },
};

/**
 * Gives the module, and the source of a function that makes fresh glue for it: one a trap has spoilt is dropped.
 * @param {string} folder Under wasm/.
 * @param {string} profile
 */
function buildWasm(folder, profile) {
  if (!existsSync(output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]))) {
    run('rustup', ['target', 'add', WASM_TARGET], quietly);
  }
  const lock = readFileSync(join(repo, 'Cargo.lock'), 'utf8');
  const bindgenVersion = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1] ?? '';
  const [pack, bindgen] = [
    install('wasm-pack', WASM_PACK_VERSION),
    install('wasm-bindgen-cli', bindgenVersion),
  ];
  const built = join(targetFolder(), 'wasm-pack', folder);
  // In its default mode wasm-pack downloads binaries.
  const mode = [
    '--mode=no-install',
    `--profile=${profile}`,
    '--target=no-modules',
    '--no-pack',
    '--no-typescript',
  ];
  // Panic messages name source files, which must not be by this machine's paths.
  const remap = `--remap-path-prefix=${cargoHome}=`;
  // Function names are a fifth of the module. wasm-bindgen reads the one section that is kept.
  const strip = ['-Clink-arg=--strip-all', '-Clink-arg=--keep-section=target_features'];
  const flags = { CARGO_ENCODED_RUSTFLAGS: [remap, ...strip].join('\x1f') };
  run(
    join(pack, 'wasm-pack'),
    ['build', `wasm/${folder}`, ...mode, '--out-dir', built, '--out-name=engine', '--locked'],
    {
      ...quietly,
      env: { ...flags, PATH: `${bindgen}${delimiter}${process.env.PATH}` },
    },
  );
  const glue = readFileSync(join(built, 'engine.js'), 'utf8');
  return {
    module: readFileSync(join(built, 'engine_bg.wasm')),
    glue: `() => {\n${glue}\nreturn wasm_bindgen;\n}`,
  };
}

/**
 * @param {string} folder Under npm/dist.
 * @param {Record<string, string | Buffer>} files
 */
function writeFiles(folder, files) {
  mkdirSync(join(dist, folder), { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dist, folder, name), content);
}

/**
 * Compiles a tool once for this user, apart from any version that they installed themselves.
 * @param {string} crate
 * @param {string} version
 */
function install(crate, version) {
  const root = join(cargoHome, 'vibecompass-tools', `${crate}-${version}`);
  if (!existsSync(join(root, 'bin'))) {
    // Unoptimised, it compiles several times faster and still runs in seconds.
    const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '0' };
    run('cargo', ['install', crate, '--locked', '--version', version, '--root', root], {
      ...quietly,
      env,
      cwd: homedir(),
    });
  }
  return join(root, 'bin');
}

mkdirSync(dist, { recursive: true });
for (const name of process.argv.slice(2)) parts[name]();
