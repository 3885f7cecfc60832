import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchBrowser } from '../../spec/support/browser.js';
import { loadFlights } from '../support/flights.js';
import { inTurns, type Measurements } from '../support/measure.js';
import { report } from '../support/report.js';
import type { EngineName } from './in-page.js';

/** These make `performance.now()` tick in 5 µs, not 100 µs. */
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

async function inOwnBrowser(url: string, engine: EngineName, seed: number): Promise<Measurements> {
  const browser = await launchBrowser(['--js-flags=--expose-gc']);
  try {
    const page = await browser.newPage();
    await page.goto(url);
    return await page.evaluate<Measurements>(`bench.measure('${engine}', ${seed})`);
  } finally {
    await browser.close();
  }
}

/** The dashboard's steps in Chromium: the built package beside crossfilter2, with nothing drawn. */
export async function compareEngines(
  rows: number,
  seed: number,
  runs: number,
  variant?: string,
): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('in-page.ts', import.meta.url))],
    bundle: true,
    globalName: 'bench',
    target: 'es2022',
    write: false,
  });
  const files = new Map([
    ['/', '<!doctype html><meta charset="utf-8"><script src="bench.js"></script>'],
    ['/bench.js', outputFiles[0].text],
    ['/flights.json', JSON.stringify(await loadFlights(rows, { variant, seed }))],
  ]);
  const server = createServer(({ url = '' }, response) => {
    response.writeHead(files.has(url) ? 200 : 404, ISOLATION).end(files.get(url));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  try {
    const results = await inTurns(['Sluice', 'crossfilter2'], runs, (engine) =>
      inOwnBrowser(url, engine, seed),
    );
    const title = `Dashboard in Chromium, ${rows.toLocaleString('en')} rows${variant ? `, ${variant}` : ''}`;
    console.log(report(title, results));
  } finally {
    server.close();
  }
}
