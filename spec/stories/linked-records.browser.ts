import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { figure, inNarrowWindow, loaded, poll, useStorybook } from './drive.js';

const storybook = useStorybook();
let page: Page;
const referenced = () => page.locator('[data-layout=reference]').allTextContents();
const expectReferenced = (...ids: number[]) =>
  poll(referenced).toEqual(ids.map((id) => `User ${id}referenced`));
const keysUnder = (layout: string) => figure(page, `Keys a call, ${layout}`);

beforeAll(async () => {
  page = await loaded(await storybook().open('linked-records--shifting-load'));
});

test('references the updated users, and so touches fewer keys than either fixed layout', async () => {
  await expectReferenced(0, 1);
  await poll(() => keysUnder('auto')).toBeLessThan(1.5);
  expect(await keysUnder('embed')).toBeGreaterThan(2.5);
  expect(await keysUnder('reference')).toBeGreaterThan(8);
});

test('follows a shift of the load in both directions', async () => {
  await page.getByRole('button', { name: 'Shift the load' }).press('Enter');
  await expectReferenced(2, 3);
  expect(await figure(page, 'Conversions')).toBe(6);
});

test('lets the reader pick users, in a narrow window', () =>
  inNarrowWindow(page, async () => {
    await page.getByRole('button', { name: 'Stop all updates' }).click();
    await page.getByRole('button', { name: /^User 40/ }).click();
    await expectReferenced(40);
  }));
