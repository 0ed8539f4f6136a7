// Builds the parts named on the command line into npm/dist, installing what each needs.

import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { output, repo, run, runTool } from './shell.js';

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
    if (!existsSync(output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]))) {
      run('rustup', ['target', 'add', WASM_TARGET], quietly);
    }
    const lock = readFileSync(join(repo, 'Cargo.lock'), 'utf8');
    const bindgenVersion = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1] ?? '';
    const [pack, bindgen] = [
      install('wasm-pack', WASM_PACK_VERSION),
      install('wasm-bindgen-cli', bindgenVersion),
    ];
    const built = join(targetFolder(), 'wasm-pack');
    // In its default mode wasm-pack downloads binaries.
    const mode = [
      '--mode',
      'no-install',
      '--profile',
      'wasm',
      '--target',
      'nodejs',
      '--no-pack',
      '--no-typescript',
    ];
    run(
      join(pack, 'wasm-pack'),
      ['build', 'wasm', ...mode, '--out-dir', built, '--out-name', 'vibecompass', '--locked'],
      {
        ...quietly,
        env: { PATH: `${bindgen}${delimiter}${process.env.PATH}` },
      },
    );
    cpSync(built, join(dist, 'wasm'), { recursive: true, filter: (path) => !path.endsWith('.gitignore') });
    writeFileSync(join(dist, 'wasm/package.json'), '{ "type": "commonjs" }\n');
  },

  types() {
    const types = join(dist, 'types');
    rmSync(types, { recursive: true, force: true });
    runTool('typescript/bin/tsc', ['--project', 'npm']);
    rmSync(join(types, 'lib'), { recursive: true });
    cpSync(join(repo, 'npm/lib/operations.d.cts'), join(types, 'lib/operations.d.cts'));
  },
};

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
