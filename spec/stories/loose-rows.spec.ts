import { expect, test } from 'vitest';
import { fromLooseRows } from '../../stories/explore/loose-rows.js';

const read = (values: unknown[], settings = {}) =>
  fromLooseRows(
    values.map((value) => ({ 'a "b"': value })),
    settings,
  )
    .toArray()
    .map((row) => row['a "b"']);

test.each([
  '2024-01-31',
  '31/01/2024',
  '1/31/2024',
  '31.01.2024',
  '2024/01/31',
  '31 Jan 2024',
  'Jan 31, 2024',
])('%s is a date, also among missing values', (text) =>
  expect(read([null, text, ''])).toEqual([null, new Date('2024-01-31'), null]),
);

test('numbers as text are numbers', () => {
  expect(read(['1234.5', 7, 'n/a'], { missing: ['n/a'] })).toEqual([1234.5, 7, null]);
});

test.each([
  ['00501', '10001'],
  ['1.10', '1.2'],
  ['12345678901234567891', '1'],
  ['1,234.50', '10,000'],
  ['2024-01-31', 'week 12'],
])('%s and %s stay text', (...texts) => expect(read(texts)).toEqual(texts));

test('a mix of types is text', () => expect(read(['Jaws', 1776, true])).toEqual(['Jaws', '1776', 'true']));

test('an open order of day and month needs dateFormat', () => {
  expect(() => read(['01/02/2024'])).toThrow(/^Column .*dateFormat/);
  expect(read(['01/02/2024'], { dateFormat: 'dd/MM/yyyy' })).toEqual([new Date('2024-02-01')]);
});
