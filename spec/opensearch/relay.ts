import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Exchange {
  path: string;
  body: string;
  /** Asks the cluster, with another body if one is given. */
  forward(body?: string): Promise<Reply>;
}

export interface Reply {
  status: number;
  json?: any;
}

/** Stands between a client and the cluster, to watch requests, hold them back or answer as a busy node would. */
export async function startRelay(target: string) {
  const relay = {
    url: '',
    seen: [] as Exchange[],
    /** Without a reply, the connection is cut. */
    handle: (exchange: Exchange): Promise<Reply | undefined> | Reply | undefined => exchange.forward(),
    async stop(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
    /** The searches of each multi-search so far. */
    searches: () =>
      relay.seen
        .filter(({ path }) => path.includes('_msearch'))
        .map(({ body }) => body.split('\n').filter((_, line) => line % 2 === 1)),
  };
  const server = createServer(async (request, response) => {
    const { method, url: path = '', headers } = request;
    const forward = async (body = exchange.body): Promise<Reply> => {
      const type = { 'content-type': headers['content-type'] ?? 'application/json' };
      const answer = await fetch(target + path, { method, headers: type, body: body || undefined });
      return { status: answer.status, json: method === 'HEAD' ? undefined : await answer.json() };
    };
    const exchange: Exchange = { path, body: await text(request), forward };
    relay.seen.push(exchange);
    const reply = await relay.handle(exchange);
    if (!reply) return void response.destroy();
    const { status, json } = reply;
    response
      .writeHead(status, { 'content-type': 'application/json', connection: 'close' })
      .end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.listening ? relay.stop() : undefined));
  relay.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return relay;
}
