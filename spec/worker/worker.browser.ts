import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { bundle, PRELUDE } from './bundle.js';

const WORKER = `${PRELUDE}
  const rows = Array.from({ length: 1000 }, (_, id) => ({ id, day: id * 86400000, parity: id % 2 }));
  await new Promise((resolve) => setTimeout(resolve, 100));
  if (location.search) throw new Error('No data');
  exposeTable(fromRows({ id: column.number({ key: true }), day: column.date(), parity: column.category() }, rows));
  addEventListener('message', ({ data }) => {
    if (data === 'close') close();
    if (data === 'throw') throw new Error('Out of luck');
  });
`;

const PAGE = `
  import * as rxjs from 'rxjs';
  import { connectTable } from 'rx-sluice/worker';
  Object.assign(globalThis, { rxjs, connectTable, start: (url = '/worker.js') => new Worker(url, { type: 'module' }) });
`;

declare const rxjs: typeof import('rxjs');
declare const connectTable: (worker: Worker) => Promise<any>;
declare const start: (url?: string) => Worker;

const files: Record<string, string> = { '/': '<script type="module" src="/page.js"></script>' };
const server = createServer(({ url }, response) => {
  const path = url!.split('?')[0];
  response.writeHead(path in files ? 200 : 404, {
    'content-type': path === '/' ? 'text/html' : 'text/javascript',
  });
  response.end(files[path]);
});
let browser: Browser;

beforeAll(async () => {
  Object.assign(files, { '/page.js': await bundle(PAGE), '/worker.js': await bundle(WORKER) });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  browser = await launchBrowser();
});
afterAll(async () => {
  await browser?.close();
  server.close();
});

async function openPage() {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  return page;
}

it('follows inputs and writes in a Web Worker that loads for a while', async () => {
  const page = await openPage();
  const seen = await page.evaluate(async () => {
    const table = await connectTable(start());
    const ids = new rxjs.BehaviorSubject([0, 599]);
    const diffs: any[] = [];
    const changes$ = table.range('id', ids).changes$().pipe(rxjs.share());
    changes$.subscribe((diff: unknown) => diffs.push(diff));
    await rxjs.firstValueFrom(changes$);
    ids.next([2, 600]);
    await rxjs.firstValueFrom(changes$);
    await table.updateBy('id', 2, { parity: 'two' });
    const sizes = diffs.map(({ added, removed, updated }) => [added.size, removed.size, updated.size]);
    return { sizes, first: diffs[2].current.toArray()[0] };
  });
  expect(seen).toEqual({
    sizes: [
      [600, 0, 0],
      [1, 2, 0],
      [0, 0, 1],
    ],
    first: { id: 2, day: new Date('1970-01-03'), parity: 'two' },
  });
});

it.each(['terminate', 'close', 'throw'])(
  'fails the subscribers of a worker that ends by %s',
  async (ending) => {
    const page = await openPage();
    const codes = await page.evaluate(async (how) => {
      const worker = start();
      const table = await connectTable(worker);
      const end = () => (how === 'terminate' ? worker.terminate() : worker.postMessage(how));
      const live = await rxjs.lastValueFrom(table.count$().pipe(rxjs.tap(end))).catch(({ code }) => code);
      return [live, await table.count().catch(({ code }: any) => code)];
    }, ending);
    expect(codes).toEqual(['BACKEND_FAILED', 'BACKEND_FAILED']);
  },
);

it('does not wait for ever on a worker that was terminated since it was last connected', async () => {
  const page = await openPage();
  const code = await page.evaluate(async () => {
    const worker = start();
    (await connectTable(worker)).dispose();
    worker.terminate();
    return connectTable(worker).catch((error) => error.code);
  });
  expect(code).toBe('BACKEND_FAILED');
});

it.each(['/absent.js', '/worker.js?broken'])('does not wait for ever on %s', async (url) => {
  const page = await openPage();
  expect(await page.evaluate((script) => connectTable(start(script)).catch(({ code }) => code), url)).toBe(
    'BACKEND_FAILED',
  );
});
