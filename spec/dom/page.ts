import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchBrowser } from '../support/browser.js';

/** Gives a test file a way to open pages in which the exports of `entry` are globals. */
export function pagesWith(entry: string) {
  let browser: Browser;
  let script: string;
  let page: Page | undefined;
  let errors: string[] = [];

  beforeAll(async () => {
    const { outputFiles } = await build({
      stdin: { contents: entry, resolveDir: fileURLToPath(new URL('../../src', import.meta.url)) },
      bundle: true,
      write: false,
      globalName: 'bundle',
      footer: { js: 'Object.assign(globalThis, bundle);' },
      define: { 'process.env.NODE_ENV': '"development"' },
    });
    script = outputFiles[0].text;
    browser = await launchBrowser();
  });
  afterEach(async () => {
    await page?.close();
    expect(errors).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async (html: string) => {
    errors = [];
    page = await browser.newPage({ timezoneId: 'America/Los_Angeles' });
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.setContent(html);
    await page.addScriptTag({ content: script });
    return page;
  };
}
