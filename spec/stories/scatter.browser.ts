import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { cellsOf, figure, inNarrowWindow, loaded, numberIn, poll, rangeOf, useStorybook } from './drive.js';
import { control, drag, pressOn, typeInto } from './gestures.js';
import { type Flight, loadFlights, mentions, routeOf, within } from './plain-flights.js';

const flights = await loadFlights(1_000_000);
const storybook = useStorybook();
let page: Page;
const position = () => control(page, 'Position').textContent();
const grid = async () =>
  (await cellsOf(page.locator('main tbody tr'))).map((cells) => [cells[0], numberIn(cells[3])]);
const rowsOf = (shown: Flight[]) => shown.map((flight) => [routeOf(flight), flight.delay]);
const byDelay = (shown: Flight[]) => [...shown].sort((a, b) => b.delay - a.delay);

/** The pixels that differ from the background, which is the canvas's darkest colour. */
const litPixels = () =>
  page.locator('canvas').evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    const lit = [];
    for (let pixel = 0; pixel < data.length / 4; pixel++) if (data[4 * pixel] > 20) lit.push(pixel);
    return lit.join();
  });

async function expectShown(shown: Flight[]) {
  await poll(() => figure(page, 'Points shown')).toBe(shown.length);
  const pixels = shown.map(
    ({ minute, delay }) => Math.min(479, Math.max(0, 420 - delay)) * 720 + Math.floor(minute / 2),
  );
  await poll(async () => (await litPixels()) === Int32Array.from(new Set(pixels)).sort().join()).toBe(true);
  expect(await grid()).toEqual(rowsOf(byDelay(shown).slice(0, 15)));
}

beforeAll(async () => void (page = await loaded(await storybook().open('scatter-plot--million-points'))));

test('paints exactly the matching points, after any number of diffs', async () => {
  await expectShown(flights);
  await drag(page, 'Distance (miles)', 0.3, 0.5, 20);
  await drag(page, 'Distance (miles)', 0.4, 0.7, 20);
  const range = await rangeOf(page, 'Distance (miles)');
  expect(range[0]).toBeGreaterThan(1500);
  await expectShown(flights.filter(({ distance }) => within(distance, range)));
  await drag(page, 'Distance (miles)', 0.1, 0.1);
  await expectShown(flights);
});

test('scrolls and sorts a million rows by keyboard, holding fifteen', async () => {
  const viewport = page.getByRole('region', { name: 'Flights', exact: true });
  await pressOn(page, viewport, 'End');
  await poll(position).toBe('999,986–1,000,000 of 1,000,000');
  expect(await grid()).toEqual(rowsOf(byDelay(flights).slice(-15)));

  await viewport.evaluate((node) => (node.scrollTop = (node.scrollHeight - node.clientHeight) / 4));
  await poll(position).toMatch(/^249,997–/);
  expect(await grid()).toEqual(rowsOf(byDelay(flights).slice(249_996, 250_011)));

  await pressOn(page, viewport, 'Home');
  await poll(position).toBe('1–15 of 1,000,000');
  await pressOn(page, page.getByRole('button', { name: 'distance' }), 'Enter');
  expect(await grid()).toEqual(rowsOf([...flights].sort((a, b) => a.distance - b.distance).slice(0, 15)));
  await pressOn(page, page.getByRole('button', { name: 'delay' }), 'Enter');
  await page.keyboard.press('Enter');
  expect(await page.locator('[aria-sort=descending]').textContent()).toBe('delay');
});

test('clears the canvas when no rows match, also from far down the grid', async () => {
  await page.locator('.viewport').evaluate((node) => (node.scrollTop = 5_000_000));
  await typeInto(page, 'Search routes', 'nowhere');
  await expectShown([]);
  expect(await position()).toBe('No rows match these filters.');
});

test('works in a narrow window', () =>
  inNarrowWindow(page, async () => {
    await control(page, 'Search routes').fill('honolulu');
    await expectShown(flights.filter(mentions('honolulu')));
  }));
