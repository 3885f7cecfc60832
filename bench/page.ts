import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { launchBrowser } from '../spec/support/browser.js';
import type { Measurements } from './support/measure.js';
import { report } from './support/report.js';

const { values: flags } = parseArgs({
  options: {
    rows: { type: 'string', default: '1000,100000,3000000' },
    only: { type: 'string', default: 'controls,lists,react' },
    seed: { type: 'string', default: '1' },
  },
});

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('page/in-page.ts', import.meta.url))],
  bundle: true,
  globalName: 'bench',
  define: { 'process.env.NODE_ENV': '"production"' },
  write: false,
});

async function inOwnBrowser(side: 'sluice' | 'byHand', rows: number): Promise<Measurements> {
  const browser = await launchBrowser(['--js-flags=--expose-gc']);
  try {
    const page = await browser.newPage();
    // An isolated page has a finer clock. The route answers, so nothing listens at this address.
    const headers = {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    };
    await page.route('**', (route) =>
      route.fulfill({ headers, contentType: 'text/html', body: '<!doctype html>' }),
    );
    await page.goto('http://localhost/');
    await page.addScriptTag({ content: outputFiles[0].text });
    const setting = { side, rows, seed: Number(flags.seed), groups: flags.only.split(',') };
    return await page.evaluate<Measurements>(`bench.measure(${JSON.stringify(setting)})`);
  } finally {
    await browser.close();
  }
}

for (const rows of flags.rows.split(',').map(Number)) {
  const results = {
    Sluice: await inOwnBrowser('sluice', rows),
    'by hand': await inOwnBrowser('byHand', rows),
  };
  console.log(report(`Controls, lists and React in Chromium, ${rows.toLocaleString('en')} rows`, results));
}
