import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import {
  barsOf,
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
import { countBins, loadFlights, mentions, routeOf, within } from './plain-flights.js';

const flights = await loadFlights(50_000);
const storybook = useStorybook();
let page: Page;
const list = () => page.getByRole('list', { name: 'Flights' });
const clock = () => control(page, 'Clock').textContent();
const nextMinute = () => pressOn(page, page.getByRole('button', { name: 'Next minute' }), 'Enter');

/** The flights in the air by the page's clock that left at most `minutes` ago. */
async function inTheAir(minutes: number) {
  const now = Date.parse(`${(await clock())!.replace(',', ' 2001')} UTC`);
  return flights
    .filter(({ date }) => within(date, [now - minutes * 60_000, now]))
    .map((flight) => ({ ...flight, milesLeft: flight.distance - ((now - flight.date) / 60_000) * 8 }))
    .filter(({ milesLeft }) => milesLeft > 0);
}

async function expectShown(shown: Awaited<ReturnType<typeof inTheAir>>) {
  expect(await figure(page, 'Flights shown')).toBe(shown.length);
  const listed = (await cellsOf(list().locator('li'))).map((cells) => [cells[0], numberIn(cells[3])]);
  expect(listed).toEqual(shown.slice(0, 40).map((flight) => [routeOf(flight), flight.milesLeft]));
}

beforeAll(async () => {
  page = await loaded(await storybook().open('live-feed--in-the-air'));
  await pressOn(page, page.getByRole('checkbox', { name: 'Running' }), 'Space');
});

test('a minute of writes and the moving filter give one diff', async () => {
  for (let step = 0; step < 4; step++) {
    const before = new Set((await inTheAir(120)).map(({ id }) => id));
    await nextMinute();
    const after = await inTheAir(120);
    const stayed = after.filter(({ id }) => before.has(id)).length;
    await expectShown(after);
    expect(await figure(page, 'Rows updated')).toBe(stayed);
    expect(await figure(page, 'Rows added')).toBe(after.length - stayed);
    expect(await figure(page, 'Rows removed')).toBe(before.size - stayed);
    expect(await barsOf(page, 'Miles left')).toEqual(
      countBins(
        after.map(({ milesLeft }) => milesLeft),
        0,
        3000,
        25,
      ),
    );
  }
});

test('filters by keyboard while rows are written', async () => {
  await tabTo(page, page.getByRole('combobox'));
  await page.keyboard.press('ArrowDown');
  await typeInto(page, 'Search routes', 'denver');
  await nextMinute();
  await expectShown((await inTheAir(30)).filter(mentions('denver')));
  await page.getByRole('combobox').selectOption('Any time');
  await typeInto(page, 'Search routes', '');
  await expectShown(await inTheAir(Infinity));
});

test('says so when no rows match, and goes on', async () => {
  await control(page, 'Search routes').fill('nowhere');
  await nextMinute();
  await expectShown([]);
  expect(await emptyText(list())).toContain('No flights match');
  await control(page, 'Search routes').fill('');
});

test('takes a brush while it runs, in a narrow window', () =>
  inNarrowWindow(page, async () => {
    await page.getByRole('combobox').selectOption('Any time');
    const [start, running] = [await clock(), page.getByRole('checkbox', { name: 'Running' })];
    await running.check();
    await drag(page, 'Miles left', 0.1, 0.3, 30);
    await poll(clock).not.toBe(start);
    await running.uncheck();
    const range = await rangeOf(page, 'Miles left');
    expect(range[1]).toBeLessThan(1000);
    await expectShown((await inTheAir(Infinity)).filter(({ milesLeft }) => within(milesLeft, range)));
  }));
