import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import Papa from 'papaparse';
import { column, SluiceError } from 'rx-sluice';
import { fromCsv } from 'rx-sluice/csv';
import { describe, expect, test } from 'vitest';

const rowsIn = (csv, options?) => fromCsv(csv, options).toArray();
const refusal = (code, words) =>
  expect.objectContaining({ name: 'SluiceError', code, message: expect.stringMatching(words) });

const clean = 'zip,city,price,sold\n00501,Zürich,1234.5,2024-01-31\n10001,Oslo,-2,2024-02-01\n';
const rows = [
  { zip: '00501', city: 'Zürich', price: 1234.5, sold: new Date('2024-01-31') },
  { zip: '10001', city: 'Oslo', price: -2, sold: new Date('2024-02-01') },
];
const semicolons = clean.replaceAll(',', ';');
const schema = {
  zip: column.string({ key: true }),
  city: column.category(),
  price: column.number(),
  sold: column.date(),
};

describe.each([
  ['inferred', {}],
  ['given', { schema }],
])('with the schema %s, the same table comes from', (_, options) => {
  test.each(
    Object.entries({
      'a clean file': clean,
      bytes: Buffer.from(clean),
      'an ArrayBuffer': new TextEncoder().encode(clean).buffer,
      'a byte-order mark': `\ufeff${clean}`,
      'a byte-order mark in bytes': Buffer.from(`\ufeff${clean}`),
      semicolons,
      tabs: clean.replaceAll(',', '\t'),
      bars: clean.replaceAll(',', '|'),
      'a sep line': `sep=;\r\n${semicolons}`,
      'decimal commas': semicolons.replace('1234.5', '1.234,5'),
      'quoted decimal commas': clean.replace('1234.5', '"1234,5"'),
      CRLF: clean.replaceAll('\n', '\r\n'),
      CR: clean.replaceAll('\n', '\r'),
      'mixed line ends': clean.replace('31\n', '31\r\n'),
      'no last line end': clean.trim(),
      'many empty lines first': '\n'.repeat(150) + clean,
      'empty rows': `\n${clean.replaceAll('\n', '\n\n,,,\n  \n')}`,
      'empty columns': clean.replace(/^.+$/gm, ',$&,,'),
      'spaces after commas': clean.replaceAll(',', ', '),
      'spaces before quotes': clean.replaceAll(',', ', ').replace('1234.5', '"1,234.5"'),
      'quotes around every cell': clean.replace(/[^,\n]+/g, '"$&"'),
      'a title': `Sales\n${clean}`,
      'a title with a comma': `Sales, by city\n\n${clean}`,
      'a title with a comma, above semicolons': `Sales, by city\n${semicolons}`,
      'padded titles': `Sales 2024,,,\nExported:,2024-03-01,,\n,,,\n${clean}`,
      'a units row': clean.replace('\n', '\n,,€,\n'),
      'a units row of words': clean.replace('\n', '\n,,kg,\n'),
      'a totals row': `${clean}Total,,1232.5,\n`,
    }),
  )('%s', (_, csv) => expect(rowsIn(csv, options)).toEqual(rows));
});

describe('the layout', () => {
  test.each([
    ['name\nAnn\n"Smith, Jo"\na;b', [{ name: 'Ann' }, { name: 'Smith, Jo' }, { name: 'a;b' }]],
    ['price\n1,5\n2,25', [{ price: 1.5 }, { price: 2.25 }]],
    [
      'id,tags\n1,a;b;c\n2,d;e;f',
      [
        { id: 1, tags: 'a;b;c' },
        { id: 2, tags: 'd;e;f' },
      ],
    ],
    ['item;price, EUR\ntea;1,5', [{ item: 'tea', 'price, EUR': 1.5 }]],
    [
      ',a\n0,x\n1,y',
      [
        { 'column 1': 0, a: 'x' },
        { 'column 1': 1, a: 'y' },
      ],
    ],
    ['a,a,a 2\n1,2,3', [{ a: 1, 'a 3': 2, 'a 2': 3 }]],
    ['Title\nland,2019,2020\nNO,1,2', [{ land: 'NO', 2019: 1, 2020: 2 }]],
    ['People\nname,city\nAnn,Oslo', [{ name: 'Ann', city: 'Oslo' }]],
    ['a,b\n" x ","1\r\n""2"""', [{ a: ' x ', b: '1\r\n"2"' }]],
    [
      'film,n\nUp,1\nIt,2\nTotal,9',
      [
        { film: 'Up', n: 1 },
        { film: 'It', n: 2 },
        { film: 'Total', n: 9 },
      ],
    ],
    ['n\n(none)\n1', [{ n: '(none)' }, { n: '1' }]],
    [',,n\nx,y,1', [{ 'column 1': 'x', 'column 2': 'y', n: 1 }]],
    ['id,ms\n-,-\n12345678901234567891,2', [{ id: '12345678901234567891', ms: 2 }]],
    [
      'size,n\nm,-\nl,2',
      [
        { size: 'm', n: '-' },
        { size: 'l', n: '2' },
      ],
    ],
    ['ip;n\n192.168.100.200;1', [{ ip: '192.168.100.200', n: 1 }]],
    [
      'n;m\n192.168.100.200;1\n1.500;2',
      [
        { n: 192_168_100_200, m: 1 },
        { n: 1500, m: 2 },
      ],
    ],
    ['a,b\n', []],
  ])('of %j', (csv, expected) => expect(rowsIn(csv)).toEqual(expected));

  test('is not guessed where commas may be part of the only column', () => {
    const csv = 'Full name\nLee, Ann\nEk, Bo';
    expect(() => fromCsv(csv)).toThrow(refusal('AMBIGUOUS_DATA', /"Full name".*delimiter/));
    expect(rowsIn(csv, { delimiter: '\t' })).toEqual([
      { 'Full name': 'Lee, Ann' },
      { 'Full name': 'Ek, Bo' },
    ]);
  });

  test('holds through a long file with long cells, and errors name their line', () => {
    const notes = Array.from(
      { length: 9000 },
      (_, i) => `\ufeffx${'"y"\n'.repeat(i === 5000 ? 30_000 : i % 3)}z`,
    );
    const lines = notes.map(
      (note, n) => `${note.includes('"') ? `"${note.replaceAll('"', '""')}"` : note},${n}\n`,
    );
    const csv = `note,n\n${lines.join('')}`;
    expect(rowsIn(csv)).toEqual(notes.map((note, n) => ({ note, n })));
    const line = new RegExp(`^Line ${csv.split('\n').length} .*quote`);
    expect(() => fromCsv(`${csv}"open,1\n${'a,1\n'.repeat(9000)}`)).toThrow(refusal('INVALID_FILE', line));
  });

  test('is not guessed where a title may be a header', () => {
    const csv = 'tags\nred|blue\noak|elm';
    expect(() => fromCsv(csv)).toThrow(refusal('AMBIGUOUS_DATA', /"tags".*delimiter/));
    expect(rowsIn(csv, { delimiter: ',' })).toEqual([{ tags: 'red|blue' }, { tags: 'oak|elm' }]);
  });

  test('may name a column __proto__', () => {
    expect(Object.entries(fromCsv('__proto__,constructor\n1,a').first())).toEqual([
      ['__proto__', 1],
      ['constructor', 'a'],
    ]);
  });

  test.each([
    ['', /empty/],
    ['a,b\n1,2\n\n"x\ny",4\n5,6,7', /Line 6 .* 3 cells/],
    ['a,b\n1,2\n3', /Line 3 .* 1 cell,/],
    ['a,b\n1,2,3\n4,5,6', /Line 2 .* 3 cells/],
    ['name,city\nAnn,Oslo,NO\nBo,Rome,IT', /Line 2 .* 3 cells/],
    ['a,b\n1,"open\n2,3', /Line 2 .* quote/],
    [Buffer.from('city\nZürich', 'latin1'), /not UTF-8/],
    [Buffer.from('city\nOslo', 'utf16le'), /not UTF-8/],
    ['city\nOslo\nBern\0', /Line 3 .*NUL.*remove it/],
  ])('of %j is refused', (csv, words) => expect(() => fromCsv(csv)).toThrow(refusal('INVALID_FILE', words)));
});

describe('a schema', () => {
  test('matches headers in another case, spacing and order', () => {
    const named = { firstName: column.string(), zip_code: column.string() };
    expect(rowsIn('ZIP Code,First name\n1,Ann', { schema: named })).toEqual([
      { firstName: 'Ann', zip_code: '1' },
    ]);
  });

  test('decides how each cell is read', () => {
    const typed = {
      n: column.number({ nullable: true }),
      ok: column.boolean(),
      size: column.category([1, 'L']),
      tags: column.tags(),
      meta: column.json({ nullable: true }),
      sex: column.category({ parse: (code) => ({ 1: 'f', 2: 'm' })[code] }),
      note: column.text(),
      twice: column.number({ from: (row) => (row.n ?? 0) * 2 }),
      absent: column.date({ nullable: true }),
    };
    const csv = 'n,ok,size,tags,meta,sex,note\n007,yes,1,a; b,"{""k"":1}",1,\nn/a,0,L,"[""c"",2]",,2,x';
    expect(rowsIn(csv, { schema: typed })).toEqual([
      {
        n: 7,
        ok: true,
        size: 1,
        tags: ['a', 'b'],
        meta: { k: 1 },
        sex: 'f',
        note: '',
        twice: 14,
        absent: null,
      },
      {
        n: null,
        ok: false,
        size: 'L',
        tags: ['c', 2],
        meta: null,
        sex: 'm',
        note: 'x',
        twice: 0,
        absent: null,
      },
    ]);
  });

  test.each([
    [clean.replace('-2', 'tbd'), 'INVALID_VALUE', /Line 3: Column "price".*"tbd"/],
    [clean.replace('-2', ''), 'INVALID_VALUE', /Line 3: Column "price".*nullable/],
    [clean.replace('-2', '9007199254740993'), 'INVALID_VALUE', /9007199254740993.*column.string/],
    [clean.replace('2024-02-01', '31/02/2024'), 'INVALID_VALUE', /Line 3: Column "sold".*31\/02\/2024/],
    [clean.replace('10001', '00501'), 'DUPLICATE_KEY', /"zip".*"00501"/],
    [clean.replace('city', 'town'), 'UNKNOWN_COLUMN', /"town"/],
    ['zip,city,price\n1,a,2', 'INVALID_SCHEMA', /no column "sold"/],
  ])('refuses %j', (csv, code, words) =>
    expect(() => fromCsv(csv, { schema })).toThrow(refusal(code, words)),
  );
});

test.each([
  [null],
  [clean, { dateformat: 'x' }],
  [clean, { decimal: ';' }],
  [clean, { missing: 'NA' }],
  [clean, { delimiter: '' }],
  [clean, { schema: 5 }],
])('bad arguments are refused: %#', (input, options) =>
  expect(() => fromCsv(input, options)).toThrow(SluiceError),
);

test('the zip codes of vega-datasets keep their zeros', () => {
  const text = readFileSync('node_modules/vega-datasets/data/zipcodes.csv', 'utf8');
  const expected = Papa.parse(text.trim(), {
    header: true,
    dynamicTyping: { latitude: true, longitude: true },
  }).data;
  expect(JSON.stringify(rowsIn(text))).toBe(JSON.stringify(expected));
});

test('any table comes back from the way that any locale writes it', () => {
  const word = fc
    .string({ unit: fc.constantFrom('a', 'é', ',', ';', '|', '\t', '"', '\n', ' ', '1') })
    .map((text) => `x${text}x`);
  const row = fc.record({ word, amount: fc.integer().map((cents) => cents / 100), note: fc.option(word) });
  const style = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t'),
    newline: fc.constantFrom('\n', '\r\n'),
    quotes: fc.boolean(),
  });
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE');
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), style, locale, (table, config, name) => {
      const written = table.map((each) => ({ ...each, amount: each.amount.toLocaleString(name) }));
      expect(rowsIn(Papa.unparse(written, config))).toEqual(table.map((each) => ({ ...each })));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('malformed text gives a whole table or a SluiceError', () => {
  const piece = fc.constantFrom(
    ',',
    ';',
    '\t',
    '"',
    '\n',
    '\r',
    ' ',
    'a',
    '1',
    '0',
    '.',
    '-',
    '/',
    '$',
    '(',
    'Total',
    '1/2/2024',
    '\ufeff',
    'sep=',
  );
  const options = fc.constantFrom(
    {},
    { dateFormat: 'd/M/yyyy' },
    { schema: { a: column.number({ nullable: true }) } },
  );
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 40, size: 'max' }), options, (text, given) => {
      let table;
      try {
        table = fromCsv(text, given);
      } catch (error) {
        return error instanceof SluiceError;
      }
      return table.toArray().every((row) => !Object.values(row).includes(undefined));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
