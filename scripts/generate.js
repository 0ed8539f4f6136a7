// Rewrites what tests keep current: the operations' types, the CLI reference and the snapshots.

import { run } from './shell.js';

run('cargo', ['test', '--package=vibecompass-api', '--package=vibecompass-cli'], {
  env: { UPDATE_EXPECT: '1' },
});
