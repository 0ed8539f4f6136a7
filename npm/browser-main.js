// What the main entry is to a bundler that targets browsers. As in Node, it needs no `init()`.

import { init } from './browser.js';

export * from './browser.js';

await init();
