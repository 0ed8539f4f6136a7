import { run, runTool } from './shell.js';

run('cargo', ['fmt', '--all', '--check']);
run('cargo', ['clippy', '--locked', '--workspace', '--all-targets', '--', '--deny=warnings']);
runTool('@biomejs/biome/bin/biome', ['ci', '--error-on-warnings']);
run(process.execPath, ['scripts/build.js', 'declarations']);
runTool('typescript/bin/tsc', []);
