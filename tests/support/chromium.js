// Real Chromium, and a loopback server for the files that it loads.

import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { reply, serve } from './server.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };
// Left alone, Chromium calls home.
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Opens a page of a folder. Gives it, with the paths that it has asked for. */
export async function open(t, folder, path) {
  const { url, requests } = await serve(t, (request, response) => {
    const file = join(folder, request.url);
    if (!existsSync(file)) return reply(response, 404, '');
    reply(response, 200, readFileSync(file, 'utf8'), { 'content-type': TYPES[extname(file)] });
  });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: OFFLINE });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${url}/${path}`);
  return { page, requests };
}
