import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { conformance } from './conformance.js';

declare const tests: typeof import('./page.js');

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

describe('a store in IndexedDB', () => {
  let tabs: Page[];

  beforeAll(async () => {
    const { outputFiles } = await build({
      entryPoints: [path('page.ts')],
      alias: { 'rx-sluice': path('../../src') },
      bundle: true,
      write: false,
      globalName: 'tests',
    });
    const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const browser = await launchBrowser();
    const context = await browser.newContext();
    tabs = [await context.newPage(), await context.newPage()];
    for (const tab of tabs) {
      await tab.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      await tab.addScriptTag({ content: outputFiles[0].text });
    }
    return () => browser.close().finally(() => server.close());
  });

  it.each(Object.keys(conformance))('%s', (name) => tabs[0].evaluate((each) => tests.conform(each), name));

  it('takes writes from two tabs at once, and shows each the other’s', async () => {
    await tabs[0].evaluate(() => tests.putShared());
    const results = await Promise.all([
      tabs[0].evaluate(() => tests.countBeside('left', 'right', 30)),
      tabs[1].evaluate(() => tests.countBeside('right', 'left', 30)),
    ]);
    for (const shared of results) expect(shared).toEqual({ id: 'shared', left: 30, right: 30 });
  });
});
