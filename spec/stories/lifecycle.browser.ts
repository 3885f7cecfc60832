import { expect, test } from 'vitest';
import { poll, useStorybook } from './drive.js';

const storybook = useStorybook();

test.each(['flights--dashboard', 'flights--worker-mode'])(
  '%s says so when its data does not load',
  async (id) => {
    const page = await storybook().browser.newPage();
    await page.context().route('**/*.parquet', (route) => route.fulfill({ status: 404 }));
    await page.goto(`${storybook().url}iframe.html?id=${id}`);
    await poll(() => page.locator('main [role=alert]').textContent()).toMatch(
      /Could not load .*parquet: status 404/,
    );
    await poll(() => page.locator('main progress').count()).toBe(0);
    await page.close();
  },
);

test('leaving a story while it loads stops its workers', async () => {
  const page = await storybook().browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(100_000);
  const story = page.frameLocator('#storybook-preview-iframe');
  await page.goto(`${storybook().url}?path=/story/flights--worker-mode`);
  await story.locator('progress[value]').waitFor({ state: 'attached' });
  expect(page.workers().length).toBeGreaterThan(0);
  await page.getByRole('button', { name: 'Explore', exact: true }).click();
  await story.getByRole('heading', { name: 'Explore your own file' }).waitFor();
  await poll(() => page.workers().length).toBe(0);
  expect(await story.locator('main [role=alert]').textContent()).toBe('');
  await page.close();
});
