// A server on loopback that lasts for one test.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** `handle` gets each request with its whole body, and the response. Gives the address and the requests. */
export async function serve(t, handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const body = await buffer(incoming).catch(() => null);
    if (body === null) return;
    const isJson = headers['content-type'] === 'application/json';
    const request = { method, url, headers, body, json: isJson ? JSON.parse(body) : undefined };
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export function reply(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}
