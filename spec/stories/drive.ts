import type { Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { serveStorybook, type Storybook } from '../support/storybook.js';
import { control } from './gestures.js';

export const poll = <T>(read: () => Promise<T> | T) => expect.poll(read, { timeout: 30_000 });

/** Serves the Storybook for a test file, and fails any test during which a page throws. */
export function useStorybook() {
  let storybook: Storybook;
  beforeAll(async () => void (storybook = await serveStorybook()));
  afterEach(() => expect(storybook.errors.splice(0)).toEqual([]));
  afterAll(() => storybook?.close());
  return () => storybook;
}

export async function loaded(page: Page) {
  await page.locator('main:not([aria-busy])').waitFor();
  expect(await page.locator('main [role=alert]').textContent()).toBe('');
  return page;
}

export const numberIn = (text: string) => Number(text.replace(/[^\d.-]/g, ''));

export const figure = async (page: Page, label: string) =>
  numberIn((await page.locator(`output[aria-label="${label}"]`).textContent())!);

/** The text of each child of each element. */
export const cellsOf = (rows: Locator) =>
  rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));

export async function bucketsOf(page: Page, title: string) {
  const labels = await cellsOf(page.getByRole('group', { name: title, exact: true }).locator('label'));
  return labels.map(([, value, count]) => [value, numberIn(count)]);
}

/** The counts that a histogram's bars were drawn from, which D3 keeps on the element. */
export const barsOf = (page: Page, title: string) =>
  control(page, title)
    .locator('.chosen')
    .evaluate((bars: any) => bars.__data__.map(({ count }: { count: number }) => count) as number[]);

/** The range in a histogram's two inputs. */
export async function rangeOf(page: Page, title: string) {
  const [from, to] = await control(page, title)
    .locator('input')
    .evaluateAll((inputs: HTMLInputElement[]) => inputs.map((input) => input.valueAsNumber));
  return [Number.isNaN(from) ? -Infinity : from, Number.isNaN(to) ? Infinity : to] as [number, number];
}

/** Runs `work` in a window 375 pixels wide, in which nothing may stick out sideways. */
export async function inNarrowWindow(page: Page, work: () => Promise<void>) {
  const wide = page.viewportSize()!;
  await page.setViewportSize({ width: 375, height: 740 });
  await poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await work();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await page.setViewportSize(wide);
}

/** What an empty list says. */
export const emptyText = (list: Locator) =>
  list.evaluate((node) => getComputedStyle(node, '::before').content);
