import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { preview } from 'vite';
import { launchBrowser } from './browser.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BUILDS = join(ROOT, 'node_modules/.cache/sluice-storybook');
const KEEP_MS = 10 * 60_000;

/** Changes whenever a file that goes into the build does. */
async function fingerprint(): Promise<string> {
  const paths = ['package-lock.json'];
  for (const folder of ['.storybook', 'src', 'stories']) {
    const names = await readdir(join(ROOT, folder), { recursive: true });
    paths.push(...names.map((name) => join(folder, name)));
  }
  const hash = createHash('sha256');
  for (const path of paths.sort()) hash.update(`${path} ${(await stat(join(ROOT, path))).mtimeMs}\n`);
  return hash.digest('hex').slice(0, 16);
}

/** The folder of a current build. Test files run in separate processes, so they share it through the disk. */
async function build(): Promise<string> {
  const folder = join(BUILDS, await fingerprint());
  if (existsSync(folder)) return folder;
  await mkdir(BUILDS, { recursive: true });
  for (const name of await readdir(BUILDS)) {
    const old = join(BUILDS, name);
    if (Date.now() - (await stat(old)).mtimeMs > KEEP_MS) await rm(old, { recursive: true, force: true });
  }
  const draft = await mkdtemp(`${folder}-`);
  await promisify(execFile)('npx', ['storybook', 'build', '--quiet', '--output-dir', draft], {
    cwd: ROOT,
    env: { ...process.env, NODE_ENV: 'production' },
  });
  if (!existsSync(folder)) await rename(draft, folder);
  return folder;
}

export interface Storybook {
  readonly url: string;
  readonly browser: Browser;
  /** Uncaught errors of all the pages opened so far. */
  readonly errors: Error[];
  /** A new page that shows one story, such as `flights--dashboard`, without Storybook's own frame. */
  open(id: string, options?: BrowserContextOptions): Promise<Page>;
  close(): Promise<void>;
}

/** Serves the built Storybook on loopback, with a browser to look at it. The caller closes it. */
export async function serveStorybook(): Promise<Storybook> {
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    build: { outDir: await build() },
    preview: { host: '127.0.0.1', port: 0 },
  });
  const [url] = server.resolvedUrls!.local;
  const browser = await launchBrowser();
  const errors: Error[] = [];
  return {
    url,
    browser,
    errors,
    async open(id, options) {
      const page = await browser.newPage({
        viewport: { width: 1440, height: 900 },
        locale: 'en-US',
        ...options,
      });
      page.setDefaultTimeout(100_000);
      page.on('pageerror', (error) => errors.push(error));
      await page.goto(`${url}iframe.html?id=${id}`);
      await page.locator('#storybook-root > *').first().waitFor();
      return page;
    },
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
