import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { ROOT } from '../support/storybook.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

test('npm start lands on the dashboard, and asks nothing of other hosts', { timeout: 240_000 }, async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/`;
  const server = spawn('npm', ['start', '--', '--ci', '--exact-port', '--port', `${port}`], {
    cwd: ROOT,
    env: { ...process.env, NODE_ENV: 'development' },
    stdio: ['ignore', 'ignore', 'inherit'],
    // Its own process group, so that one signal ends npm and Storybook both.
    detached: true,
  });
  onTestFinished(() => void process.kill(-server.pid!));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  await expect
    .poll(async () => (await fetch(`${url}iframe.html`)).ok, { timeout: 100_000, interval: 250 })
    .toBe(true);

  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const outside: string[] = [];
  await page.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (route) => {
      outside.push(route.request().url());
      return route.abort();
    },
  );
  page.setDefaultTimeout(120_000);
  await page.goto(url);
  const story = page.frameLocator('#storybook-preview-iframe');
  await story.getByLabel('Flights shown').getByText('3,000,000').waitFor();
  expect(page.url()).toContain('flights--dashboard');

  await page.goto(`${url}?path=/story/explore--your-own-file`);
  await story.getByRole('button', { name: 'movies.json' }).click();
  await story.getByRole('checkbox', { name: /^Western/ }).check();
  await expect.poll(() => page.url(), { timeout: 30_000 }).toContain('Western');
  await page.reload();
  await story.getByRole('checkbox', { name: /^Western/, checked: true }).waitFor();
  expect(outside).toEqual([]);
});
