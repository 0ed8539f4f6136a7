import type { Request } from '../operations.cjs';

/** What a caller of the API may put in place of the process's own. */
export interface Environment {
  env?: Record<string, string | undefined>;
  cwd?: string;
  io?: { stdout?: { write(text: string): unknown }; stderr?: { write(text: string): unknown } };
  runtime?: {
    fetch?(url: string, init: object): Promise<unknown>;
    prompt?: (question: { type: 'input'; message: string; defaultValue: string }) => unknown;
    stdin?: AsyncIterable<unknown> & { isTTY?: boolean };
  };
  exclude?: (path: string) => boolean;
}

/** What the handlers of one operation share. */
export interface Exchange {
  environment: Environment;
  /** The owner text of each lock that is held, by its folder. */
  locks: Map<string, string>;
  bytesIn?: Uint8Array;
  bytesOut?: Uint8Array;
}

export type Handlers = {
  [Op in Request['op']]: (request: Omit<Extract<Request, { op: Op }>, 'op'>, exchange: Exchange) => unknown;
};
