import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { figure, inNarrowWindow, loaded, useStorybook } from './drive.js';
import { control, pressOn, typeInto } from './gestures.js';
import { loadFlights, mentions } from './plain-flights.js';

const flights = await loadFlights(200_000);
const isExcluded = mentions('new york');
const storybook = useStorybook();
let page: Page;
const names = (selector: string) => page.locator(`.node${selector} b`).allTextContents();
const sizeOf = (name: string) =>
  page.locator('.node', { hasText: name }).first().locator('span').textContent();

beforeAll(async () => void (page = await loaded(await storybook().open('inspector--graph'))));

test('draws the plan with its sizes', async () => {
  const either = flights.filter(({ delay, distance }) => delay >= 60 || distance >= 2000);
  expect(await sizeOf('union')).toBe(`${either.length.toLocaleString('en')} rows`);
  expect(await figure(page, 'Flights shown')).toBe(either.filter((flight) => !isExcluded(flight)).length);
  expect(await names('.off')).toEqual(['category origin', 'text route']);
});

test('lights only the path from a control that the keyboard moved', async () => {
  await pressOn(page, control(page, 'Least delay'), 'ArrowRight');
  expect(await names('.ran')).toEqual(['intersection', 'union', 'range delay']);
  expect(await sizeOf('range delay')).toBe(
    `${flights.filter(({ delay }) => delay >= 65).length.toLocaleString('en')} rows`,
  );
  await pressOn(page, page.getByRole('checkbox', { name: 'LAX' }), 'Space');
  expect(await names('.ran')).toEqual(['intersection', 'category origin']);
  expect(await names('.off')).toEqual(['text route']);
});

test('works in a narrow window', () =>
  inNarrowWindow(page, async () => {
    await control(page, 'Least distance').fill('2500');
    expect(await names('.ran')).toEqual(['intersection', 'union', 'range distance']);
  }));

test('still draws the plan when no rows match', async () => {
  await typeInto(page, 'Search routes', 'nowhere');
  expect(await figure(page, 'Flights shown')).toBe(0);
  expect(await sizeOf('intersection')).toBe('0 rows');
  expect(await page.locator('main pre').textContent()).toContain('text route (on, size 0');
});
