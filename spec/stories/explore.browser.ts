import { readFileSync } from 'node:fs';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import type { Page } from 'playwright-core';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { barsOf, bucketsOf, cellsOf, inNarrowWindow, loaded, poll, rangeOf, useStorybook } from './drive.js';
import { control, drag, pressOn, tabTo, typeInto } from './gestures.js';
import { countValues, dataFile, loadFlights, within } from './plain-flights.js';

const movies: Record<string, any>[] = JSON.parse(readFileSync(dataFile('movies.json'), 'utf8'));
const ORDERS = 'item;price;sold\ntea;1,5;2024-01-05\ntea;2,5;2024-01-06\ncocoa;4;2024-02-01\n';

const storybook = useStorybook();
let page: Page;
const position = () => control(page, 'Position').textContent();
const alert = () => page.locator('main [role=alert]').textContent();
const rows = () => cellsOf(page.locator('main tbody tr'));
const box = (name: string) => page.getByRole('checkbox', { name: new RegExp(`^${name} \\d`) });
const pick = (name: string, content: string | Uint8Array) =>
  control(page, 'Your file').setInputFiles({
    name,
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(content),
  });
const expectCount = (count: number) =>
  poll(position).toMatch(new RegExp(` of ${count.toLocaleString('en')}$`));

beforeEach(async () => void (page = await loaded(await storybook().open('explore--your-own-file'))));
afterEach(() => page.close());

test('filters and pages a JSON file by keyboard, and restores the filters from the address', async () => {
  await pressOn(page, page.getByRole('button', { name: 'movies.json' }), 'Enter');
  await expectCount(movies.length);
  await pressOn(page, box('R'), 'Space');
  await typeInto(page, 'IMDB Rating from', '7.5');
  await tabTo(page, page.getByRole('searchbox', { name: 'Director' }));
  await page.keyboard.type('ste');
  const shown = movies.filter(
    (movie) => movie['MPAA Rating'] === 'R' && movie['IMDB Rating'] >= 7.5 && /\bste/i.test(movie.Director),
  );
  const genres = countValues(shown.map((movie) => movie['Major Genre']));
  await expectCount(shown.length);
  await poll(() => bucketsOf(page, 'Major Genre')).toEqual(genres);

  await poll(() => decodeURIComponent(page.url())).toContain('"ste"');
  await page.reload();
  await expectCount(shown.length);
  expect(await alert()).toBe('');
  expect(await box('R').isChecked()).toBe(true);
  expect(await rangeOf(page, 'IMDB Rating')).toEqual([7.5, Infinity]);
  expect(await page.getByRole('searchbox', { name: 'Director' }).inputValue()).toBe('ste');
});

test('searches titles of mixed types by word, and filters dates that JSON holds as text', async () => {
  await control(page, 'Your file').setInputFiles(dataFile('movies.json'));
  await control(page, 'Release Date from').fill('1998-06-12');
  await control(page, 'Release Date to').fill('1998-12-31');
  const ends: [number, number] = [Date.UTC(1998, 5, 12), Date.UTC(1998, 11, 31)];
  await expectCount(
    movies.filter((movie) => within(Date.parse(`${movie['Release Date']} UTC`), ends)).length,
  );
  await page.getByRole('searchbox', { name: 'Title' }).fill('54');
  await poll(async () => (await rows()).map(([title]) => title)).toEqual(['54']);
});

test('turns pages by keyboard, and returns to the first when a filter changes', async () => {
  await control(page, 'Your file').setInputFiles(dataFile('movies.json'));
  await expectCount(movies.length);
  await pressOn(page, page.getByRole('button', { name: 'Previous' }), 'Enter');
  await pressOn(page, page.getByRole('button', { name: 'Next' }), 'Enter');
  await poll(async () => (await rows()).map(([title]) => title)).toEqual(
    movies.slice(10, 20).map(({ Title }) => `${Title}`),
  );
  await box('Western').check();
  await poll(position).toMatch(/^1–10 of/);
});

test('reads a dropped CSV, and applies saved filters when the file is opened again', async () => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'orders.csv'));
    return transfer;
  }, ORDERS);
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
  await expectCount(3);
  await control(page, 'sold to').fill('2024-01-06');
  await control(page, 'price from').fill('2');
  await poll(rows).toEqual([['tea', '2.5', '2024-01-06']]);

  await poll(() => page.url()).toContain('price');
  await page.reload();
  await page.getByText('Open orders.csv to apply').waitFor();
  await pick('orders.csv', ORDERS);
  await poll(rows).toEqual([['tea', '2.5', '2024-01-06']]);
  expect(await control(page, 'sold to').inputValue()).toBe('2024-01-06');
  expect(await alert()).toBe('');

  await pick('orders.csv', 'other\n1\n2\n');
  await poll(alert).toMatch(/filters in the address do not fit.*price/);
  await expectCount(2);
});

test('says so when the address holds a filter that no control can show', async () => {
  const view = JSON.stringify({ version: 1, where: [{ op: 'range', column: 'price', gt: 2 }] });
  await page.goto(`${page.url()}#${new URLSearchParams({ file: 'orders.csv', view })}`);
  await pick('orders.csv', ORDERS);
  await poll(alert).toContain('cannot show');
});

test('reads an Arrow file that another library wrote', async () => {
  await pick(
    'birds.arrow',
    tableToIPC(tableFromArrays({ bird: ['wren', 'wren', 'owl'], grams: Int32Array.of(9, 10, 450) }), 'file'),
  );
  await poll(() => bucketsOf(page, 'bird')).toEqual([
    ['wren', 2],
    ['owl', 1],
  ]);
  await box('wren').check();
  await poll(async () => (await barsOf(page, 'grams')).reduce((sum, count) => sum + count)).toBe(2);
});

test('reads a Parquet file', async () => {
  await control(page, 'Your file').setInputFiles(dataFile('flights-3m.parquet'));
  await page.getByText('3,000,000 rows').waitFor();
  await expectCount(3_000_000);
  await control(page, 'distance from').fill('4000');
  await expectCount((await loadFlights(3_000_000)).filter(({ distance }) => distance >= 4000).length);
});

test('opens another file while a large one is being read', async () => {
  await control(page, 'Your file').setInputFiles(dataFile('flights-3m.parquet'));
  await poll(() => page.workers().length).toBe(1);
  await pick('orders.csv', ORDERS);
  await expectCount(3);
  await poll(() => page.workers().length).toBe(1);
  expect(await alert()).toBe('');
});

test('names what is wrong with a bad file, and keeps the one on show', async () => {
  await pick('orders.csv', ORDERS);
  await expectCount(3);
  const arrow = readFileSync(dataFile('flights-200k.arrow'));
  for (const [name, content, message] of [
    ['notes.docx', 'text', /ends in one of \.csv/],
    ['empty.csv', '', /is empty/],
    ['header.csv', 'a,b\n', /no rows/],
    ['latin.csv', Buffer.from('name\ncafé\n', 'latin1'), /not UTF-8/],
    ['latin.json', Buffer.from('[{"name":"café"}]', 'latin1'), /not valid/],
    ['cut.json', '[{"a":1},', /JSON/],
    ['object.json', '{"a":1}', /array of objects/],
    ['numbers.json', '[1,2]', /row objects/],
    ['cut.arrow', arrow.subarray(0, 5000), /cut|truncated|incomplete/i],
    ['text.parquet', 'not a parquet file', /parquet file invalid/],
  ] as const) {
    await pick(name, content);
    await poll(alert).toContain(`Could not read ${name}.`);
    expect(await alert()).toMatch(message);
  }
  await box('tea').check();
  await expectCount(2);
  await poll(() => page.workers().length).toBe(1);
});

test('asks which way to read dates that could be either', async () => {
  await pick('days.csv', 'day,n\n01/02/2024,1\n03/04/2024,2\n');
  await poll(alert).toMatch(/"day".*dateFormat/);
  await page.getByRole('combobox', { name: 'dateFormat' }).selectOption('Day first');
  await poll(rows).toEqual([
    ['2024-02-01', '1'],
    ['2024-04-03', '2'],
  ]);
});

test('takes the text that stands for a missing number', async () => {
  await pick('weights.csv', 'bird,grams\nwren,9\nowl,NA\nrook,450\n');
  await expectCount(3);
  await control(page, 'Missing value').fill('NA');
  await page.keyboard.press('Enter');
  await control(page, 'grams from').fill('10');
  await poll(rows).toEqual([['rook', '450']]);
});

test('shows markup, long ids and odd columns as they are', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const row = `{"<b>":"${markup}","id":12345678901234567891,"__proto__":2,"none":null,"deep":{"a":[1]}}`;
  await pick('<i>.json', `[${row},${row}]`);
  await expectCount(2);
  expect((await rows())[0]).toEqual([markup, '12345678901234567891', '2', '', '{"a":[1]}']);
  expect(await bucketsOf(page, '<b>')).toEqual([[markup, 2]]);
  expect(await page.locator('main :is(img, b, i)').count()).toBe(0);
});

test('works in a narrow window, and says so when no rows match', () =>
  inNarrowWindow(page, async () => {
    await page.getByRole('button', { name: 'movies.json' }).click();
    await expectCount(movies.length);
    await drag(page, 'IMDB Rating', 0.2, 0.5);
    const range = await rangeOf(page, 'IMDB Rating');
    await expectCount(movies.filter((movie) => within(movie['IMDB Rating'], range)).length);
    await tabTo(page, control(page, 'IMDB Votes from'));
    await page.keyboard.type('99999999');
    await poll(position).toBe('No rows match these filters.');
    expect(await rows()).toEqual([]);
  }));
