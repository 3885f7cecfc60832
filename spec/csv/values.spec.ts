import { column } from 'rx-sluice';
import { fromCsv } from 'rx-sluice/csv';
import { afterEach, describe, expect, test, vi } from 'vitest';

function read(cells, options = {}, delimiter = ',') {
  const lines = [['id', 'value'], ...cells.map((cell, id) => [id, `"${cell}"`])];
  return fromCsv(lines.map((line) => line.join(delimiter)).join('\n'), options)
    .toArray()
    .map(({ value }) => value);
}

const ambiguous = (words) =>
  expect.objectContaining({ code: 'AMBIGUOUS_DATA', message: expect.stringMatching(words) });

test.each([
  [
    ['1', ' 2.5 ', '', '-.5', '+3', '1e3', '0'],
    [1, 2.5, null, -0.5, 3, 1000, 0],
  ],
  [
    ['1,234,567', '1,234'],
    [1234567, 1234],
  ],
  [
    ['1,200', '950'],
    [1200, 950],
  ],
  [
    ['1.234', '2.500'],
    [1.234, 2.5],
  ],
  [
    ['0,125', '1,234'],
    [0.125, 1.234],
  ],
  [
    ['1\u202f234,5', '−2'],
    [1234.5, -2],
  ],
  [
    ["1'234.5", '12,34,567', '１２．５'],
    [1234.5, 1234567, 12.5],
  ],
  [
    ['$1,234.50', '($5.00)', '-$1', '2.5-'],
    [1234.5, -5, -1, -2.5],
  ],
  [
    ['1,5 €', '2 €'],
    [1.5, 2],
  ],
  [
    ['7%', '12.5%'],
    [0.07, 0.125],
  ],
  [
    ['NaN', '-inf', '9007199254740991'],
    [null, -Infinity, 2 ** 53 - 1],
  ],
  [
    ['TRUE', 'false', ''],
    [true, false, null],
  ],
])('%j is read as %j', (cells, values) => expect(read(cells)).toEqual(values));

test.each([
  ['00501', '10001'],
  ['9007199254740993', '1'],
  ['+4915112345678'],
  ['1.50', 'n/a', 'true'],
  ['$5', '€5'],
  ['5%', '5'],
  ['(212)', '2-'],
  ['1.', '2.'],
  ['0x10', '12E345'],
  ['1,5', '1.5'],
  ['yes', 'no'],
  ['NA', 'null', 'NaN'],
  ['2010-11'],
  ['1.2.10'],
  ['12-11-10'],
  ['2024-02-30', '2024-02-01'],
  ['13/01/2024', '01/13/2024'],
  ['2024-01-01', 'tbd'],
  ['12 Marina 2024'],
])('a column with %j stays as it was typed', (...cells) => {
  expect(read(cells)).toEqual(cells);
});

test('`missing` names what else stands for no value', () => {
  expect(read(['1', 'NA'], { missing: ['NA'] })).toEqual([1, null]);
  expect(read(['a', 'NA'], { missing: ['NA'] })).toEqual(['a', null]);
});

test('a number with two meanings is settled by the option or by another column', () => {
  expect(() => read(['1,234'])).toThrow(ambiguous(/Line 2.*"value".*"1,234".*decimal/));
  expect(() => read(['1.234'], {}, ';')).toThrow(ambiguous(/1.234 or 1234/));
  expect([read(['1,234'], { decimal: '.' }), read(['1,234'], { decimal: ',' })]).toEqual([[1234], [1.234]]);
  expect(fromCsv('a;b\n1.234;0,5').first()).toEqual({ a: 1234, b: 0.5 });
});

test('a point is doubted in a tab-separated file where it seems to group thousands', () => {
  expect(() => read(['1.200', '950'], {}, '\t')).toThrow(ambiguous(/decimal/));
  expect(read(['1.200', '950'], {}, ';')).toEqual([1200, 950]);
});

test('beside decimal points, digits around a comma are a list', () => {
  expect(fromCsv('price,seats\n0.5,"1,10"').first()).toEqual({ price: 0.5, seats: '1,10' });
});

test('the last of many distinct cells still decides the type', () => {
  const cells = [...Array.from({ length: 25_000 }, (_, n) => String(n)), '1', '007'];
  expect(read(cells).join()).toBe(cells.join());
});

describe.each(['UTC', 'America/Los_Angeles', 'Pacific/Kiritimati'])('on a host in %s', (zone) => {
  afterEach(() => vi.unstubAllEnvs());

  // Los Angeles skips the hour after 02:00 on 14 March 2021.
  test.each([
    ...[
      '2021-03-14',
      '2021/3/14',
      '2021.03.14',
      '14.03.2021',
      '14. 3. 2021',
      '14/03/2021',
      '3/14/2021',
      '3/14/21',
      '14-Mar-21',
      '14 March 2021',
      'Mar 14, 2021',
      'Sunday, March 14th, 2021',
      '2021年3月14日',
    ].map((text) => [text, '00:00']),
    ...[
      '2021-03-14 02:30',
      '2021-03-14T03:30:00+01:00',
      '2021-03-14 02:30:00 UTC',
      '3/14/2021 2:30 AM',
      '14.03.2021, 02:30:00',
      'Sun, 14 Mar 2021 02:30:00 GMT',
      '2021-03-13 21:30:00 -0500',
    ].map((text) => [text, '02:30']),
    ['3/14/2021 12:05 am', '00:05'],
    ['3/14/2021 12:05\u202fPM', '12:05'],
    ['20210314', '00:00', 'yyyyMMdd'],
    ['21/03/14 2:30', '02:30', 'yy/MM/dd'],
    ['14/03/2021 02h30', '02:30', "DD/MM/YYYY HH'h'mm"],
  ])('%s is the same instant', (text, time, dateFormat) => {
    vi.stubEnv('TZ', zone);
    expect(read([text], { dateFormat })).toEqual([new Date(`2021-03-14T${time}Z`)]);
  });
});

describe('the order of day and month', () => {
  const [february, january] = [new Date('2024-02-01'), new Date('2024-01-02')];

  test('is never guessed', () => {
    const schema = { id: column.number(), value: column.date() };
    for (const options of [{}, { schema }]) {
      expect(() => read(['01/01/2024', '01/02/2024'], options)).toThrow(
        ambiguous(/Line 3.*"value".*dateFormat/),
      );
    }
  });

  test('comes from dateFormat, from any row, from another column or from dots', () => {
    expect(read(['01/02/2024'], { dateFormat: 'dd/MM/yyyy' })).toEqual([february]);
    expect(read(['01/02/2024'], { dateFormat: { value: 'MM/dd/yyyy' } })).toEqual([january]);
    expect(read(['01/02/2024', '01/13/2024'])[0]).toEqual(january);
    expect(fromCsv('a,b\n01/02/2024,13/02/2024').first().a).toEqual(february);
    expect(read(['01.02.2024'])).toEqual([february]);
  });

  test('in dateFormat is not overruled by the data', () => {
    expect(read(['01/02/2024', '01/13/2024'], { dateFormat: 'dd/MM/yyyy' })).toEqual([
      '01/02/2024',
      '01/13/2024',
    ]);
  });
});

test('a two-digit year is never the first century, nor guessed where programs disagree', () => {
  expect(read(['13/02/23'], { dateFormat: 'dd/MM/yyyy' })).toEqual([new Date('2023-02-13')]);
  expect(read(['13/02/98'])).toEqual([new Date('1998-02-13')]);
  expect(() => read(['13/02/45'])).toThrow(ambiguous(/century.*dateFormat/));
});

test.each(['%d/%m/%Y', 'dd/mm/yyyy', '', 5, { other: 'dd/MM/yyyy' }])(
  'the dateFormat %j is refused',
  (dateFormat) => {
    expect(() => read(['01/02/2024'], { dateFormat })).toThrow(/dateFormat/);
  },
);
