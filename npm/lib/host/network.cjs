// Makes one HTTP request, with the caller's own `fetch` if there is one.

/**
 * @import { Fetch, ResponseHead } from '../operations.cjs'
 * @import { Exchange } from './types.cjs'
 */

/**
 * @param {Fetch} request
 * @param {Exchange} exchange
 * @returns {Promise<ResponseHead>}
 */
async function send(request, exchange) {
  const control = new AbortController();
  const late = failure('ETIMEDOUT', `no whole reply within ${request.timeLimitMs / 1000} s`);
  const timer = setTimeout(() => control.abort(late), request.timeLimitMs);
  // A caller's function may not heed the signal.
  const aborted = new Promise((_, reject) => control.signal.addEventListener('abort', () => reject(late)));
  try {
    return await Promise.race([transfer(request, exchange, control.signal), aborted]);
  } catch (/** @type {any} */ error) {
    const cause = error?.cause ?? error;
    throw failure(
      typeof cause?.code === 'string' ? cause.code : 'ENETWORK',
      cause?.message || cause?.code || String(cause),
    );
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {Fetch} request
 * @param {Exchange} exchange
 * @param {AbortSignal} signal
 */
async function transfer({ method, url, headers: pairs, limit }, exchange, signal) {
  const { environment, bytesIn } = exchange;
  const headers = Object.fromEntries(pairs);
  const bytes = bytesIn && Buffer.from(bytesIn);
  const body = headers['content-type'] === 'application/json' ? bytes?.toString() : bytes;
  /** @type {any} */
  const response = await (environment.runtime?.fetch ?? fetch)(url, {
    method,
    headers,
    body,
    signal,
    redirect: 'manual',
  });
  exchange.bytesOut = await read(response, limit);
  return { status: response.status ?? 200, headers: Object.fromEntries(response.headers?.entries?.() ?? []) };
}

/**
 * A caller's stand-in for a response may have only `json` or `text`.
 * @param {any} response
 * @param {number} limit
 */
async function read(response, limit) {
  if (response.body === undefined) {
    const isJson = 'json' in response && (response.ok || !('text' in response));
    return Buffer.from(isJson ? JSON.stringify(await response.json()) : await response.text());
  }
  const chunks = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    length += chunk.length;
    if (length > limit) throw failure('EFBIG', `the reply is over the limit of ${limit >> 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * @param {string} code
 * @param {string} message
 */
function failure(code, message) {
  return Object.assign(new Error(message), { code });
}

module.exports = { send };
