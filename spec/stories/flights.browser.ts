import type { Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import {
  barsOf,
  bucketsOf,
  cellsOf,
  emptyText,
  figure,
  inNarrowWindow,
  loaded,
  numberIn,
  poll,
  rangeOf,
  useStorybook,
} from './drive.js';
import { control, drag, pressOn, tabTo, typeInto } from './gestures.js';
import {
  countBins,
  countValues,
  type Flight,
  loadFlights,
  mentions,
  routeOf,
  within,
} from './plain-flights.js';

const DAY = 86_400_000;
const CHARTS = [
  { axis: 'date', title: 'Date', bins: [Date.UTC(2001, 0, 1), Date.UTC(2001, 6, 1), DAY] },
  { axis: 'minute', title: 'Minute of day', bins: [0, 1440, 15] },
  { axis: 'delay', title: 'Delay (minutes)', bins: [-60, 150, 3] },
  { axis: 'distance', title: 'Distance (miles)', bins: [0, 3000, 50] },
] as const;

type Filters = Record<string, (flight: Flight) => boolean>;

const storybook = useStorybook();
const flights = await loadFlights(3_000_000);

function matching(filters: Filters, except?: string) {
  const tests = Object.entries(filters).flatMap(([name, passes]) => (name === except ? [] : passes));
  return flights.filter((flight) => tests.every((passes) => passes(flight)));
}

describe.each(['flights--dashboard', 'flights--worker-mode'])('%s', (id) => {
  let page: Page;
  const progress = new Set<number>();
  const list = () => page.getByRole('list', { name: 'Flights' });
  const origin = (code: string) => page.getByRole('checkbox', { name: code });

  /** Checks every output on the page. */
  async function expectShown(filters: Filters) {
    const shown = matching(filters);
    await poll(() => figure(page, 'Flights shown')).toBe(shown.length);
    for (const {
      axis,
      title,
      bins: [low, high, step],
    } of CHARTS) {
      const values = matching(filters, axis).map((flight) => flight[axis]);
      await poll(() => barsOf(page, title)).toEqual(countBins(values, low, high, step));
    }
    const origins = countValues(matching(filters, 'origin').map((flight) => flight.origin)).slice(0, 15);
    await poll(async () => (await bucketsOf(page, 'Origin')).slice(0, 15)).toEqual(origins);
    const least =
      Int32Array.from(shown.map(({ delay }) => delay))
        .sort()
        .at(-50) ?? -Infinity;
    const top = shown
      .filter(({ delay }) => delay >= least)
      .sort((a, b) => b.delay - a.delay)
      .slice(0, 50);
    const listed = async () =>
      (await cellsOf(list().locator('li'))).map((cells) => [cells[0], numberIn(cells[3])]);
    await poll(listed).toEqual(top.map((flight) => [routeOf(flight), flight.delay]));
    const mean = shown.reduce((sum, { delay }) => sum + delay, 0) / (shown.length || 1);
    await poll(async () => Math.abs((await figure(page, 'Mean delay')) - mean)).toBeLessThan(0.051);
  }

  beforeAll(async () => {
    page = await storybook().open(id);
    await page.exposeFunction('noteProgress', (share: number) => progress.add(share));
    // A timer runs only if loading leaves the thread free.
    await page.evaluate(
      `setInterval(() => noteProgress(document.querySelector('main progress')?.value ?? 1), 50)`,
    );
    await loaded(page);
  });
  beforeEach(async () => {
    await page.getByRole('button', { name: 'Reset filters' }).click();
    await poll(() => figure(page, 'Flights shown')).toBe(3_000_000);
  });
  afterAll(() => page.close());

  test('fills a progress bar while it loads, then shows every flight', async () => {
    expect([...progress].filter((share) => share > 0 && share < 1).length).toBeGreaterThan(2);
    await expectShown({});
  });

  test('cross-filters four brushes, origins, a search and an exclusion', async () => {
    const filters: Filters = {};
    for (const { axis, title } of CHARTS) {
      await drag(page, title, 0.15, 0.7);
      const [low, high] = await rangeOf(page, title);
      expect(high - low).toBeLessThan(Infinity);
      const range = [low, axis === 'date' ? high + DAY - 1 : high];
      filters[axis] = (flight) => within(flight[axis], range);
    }
    await expectShown(filters);

    for (const code of ['ORD', 'DFW']) await origin(code).check();
    await control(page, 'Search routes').fill('san');
    await control(page, 'Exclude routes').fill('diego');
    const isExcluded = mentions('diego');
    await expectShown({
      ...filters,
      origin: (flight) => ['ORD', 'DFW'].includes(flight.origin),
      search: mentions('san'),
      exclude: (flight) => !isExcluded(flight),
    });
  });

  test('a brush at the end of an axis takes in what lies beyond, and a click clears it', async () => {
    await drag(page, 'Delay (minutes)', 0.8, 1.02);
    const [low, high] = await rangeOf(page, 'Delay (minutes)');
    expect(high).toBe(Infinity);
    await poll(() => figure(page, 'Flights shown')).toBe(flights.filter(({ delay }) => delay >= low).length);
    await drag(page, 'Delay (minutes)', 0.2, 0.2);
    await poll(() => figure(page, 'Flights shown')).toBe(3_000_000);
  });

  test('reads out the rows that a step added and removed', async () => {
    const longest = flights.filter(({ distance }) => distance >= 2000).length;
    await control(page, 'Distance (miles) from').fill('2000');
    await poll(() => figure(page, 'Rows removed')).toBe(3_000_000 - longest);
    await control(page, 'Distance (miles) from').fill('1900');
    await poll(() => figure(page, 'Rows added')).toBe(
      flights.filter(({ distance }) => within(distance, [1900, 1999])).length,
    );
    expect(await figure(page, 'Rows removed')).toBe(0);
    expect(await control(page, 'Time per step').textContent()).toMatch(/^\d+\.\d ms$/);
  });

  test('keeps the list nodes of rows that stay', async () => {
    const first = (await list().locator('li').first().elementHandle())!;
    await control(page, 'Delay (minutes) from').fill('1300');
    await poll(() => list().locator('li').count()).toBe(flights.filter(({ delay }) => delay >= 1300).length);
    expect(await first.evaluate((node) => node.isConnected)).toBe(true);
  });

  test('works by keyboard', async () => {
    await tabTo(page, control(page, 'Date from'));
    await page.keyboard.type('03012001');
    await typeInto(page, 'Delay (minutes) from', '60');
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('Enter');
    const late: Filters = {
      delay: ({ delay }) => delay >= 61,
      date: ({ date }) => date >= Date.UTC(2001, 2, 1),
    };
    await poll(() => figure(page, 'Flights shown')).toBe(matching(late).length);
    await pressOn(page, origin('ATL'), 'Space');
    await expectShown({ ...late, origin: (flight) => flight.origin === 'ATL' });
    expect(await origin('ATL').evaluate((box) => box === document.activeElement)).toBe(true);
    expect(await control(page, 'Delay (minutes)').locator('.selection').isVisible()).toBe(true);
  });

  test('works in a narrow window', () =>
    inNarrowWindow(page, async () => {
      await drag(page, 'Minute of day', 0.25, 0.5);
      const range = await rangeOf(page, 'Minute of day');
      expect(range.map((minute) => Math.round(minute / 60))).toEqual([6, 12]);
      await poll(() => figure(page, 'Flights shown')).toBe(
        flights.filter(({ minute }) => within(minute, range)).length,
      );
    }));

  test('says so when no rows match, and keeps a ticked box within reach', async () => {
    await origin('ORD').check();
    await control(page, 'Search routes').fill('<img src=x> nowhere');
    await poll(() => emptyText(list())).toContain('No flights match');
    await poll(() => bucketsOf(page, 'Origin')).toEqual([['ORD', 0]]);
    await origin('ORD').click();
    await expectShown({ search: () => false });
    expect(await page.getByText('No matching rows').count()).toBe(4);
  });
});
