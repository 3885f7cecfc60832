import fc from 'fast-check';
import type { Row } from '../descriptions.js';

const DAY = 86_400_000;
const SPRING = Date.UTC(2024, 2, 1);
const WORDS = [
  'oak',
  'Oaken',
  'ash',
  'the',
  'theatre',
  'crème',
  'CREME',
  'crew',
  "o'clock",
  'x1',
  'constructor',
  '绿茶',
  '喝绿茶了',
  '喝绿茶与绿茶了',
];

export function rarely<A, B>(usual: fc.Arbitrary<A>, rare: fc.Arbitrary<B>, odds = 6): fc.Arbitrary<A | B> {
  return fc.oneof({ weight: odds, arbitrary: usual }, { weight: 1, arbitrary: rare });
}

export const orNull = <T>(usual: fc.Arbitrary<T>, odds?: number) => rarely(usual, fc.constant(null), odds);

const sentence = fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }).map((words) => words.join(' '));

/** For each column, values that are not missing. Unless `isWild`, numbers and dates fit narrow arrays. */
export function valuesFor(size: number, isWild = true): Record<string, fc.Arbitrary<any>> {
  const wild = <T>(tame: fc.Arbitrary<T>, outliers: T[]) =>
    isWild ? rarely(tame, fc.constantFrom(...outliers), 12) : tame;
  const id = fc.nat(Math.ceil(size * 1.3) + 8);
  return {
    id,
    email: id.map((number) => `u${number}`),
    small: wild(fc.nat(12), [254, 255, 300, -5, 0.5]),
    wide: wild(fc.integer({ min: -1000, max: 1000 }), [-32_768, 40_000]),
    real: wild(
      fc.integer({ min: -40, max: 40 }).map((tenths) => tenths / 10),
      [-0, 1e16, -1e16, 1e-30, 1e40, 1e300, -1e300, Infinity, -Infinity],
    ),
    when: wild(
      fc.nat(90).map((days) => SPRING + days * DAY),
      [SPRING + 60_000, SPRING - 1000, SPRING + 1, SPRING + 400 * DAY],
    ).map((instant) => new Date(instant)),
    kind: fc.constantFrom<unknown>('a', 'b', 'c', 'B', '', 'null', '2', 2, 0, true, '__proto__'),
    flag: fc.boolean(),
    tags: fc.constantFrom<unknown>('red', 'green', 'blue', 1, false),
    title: sentence,
    body: sentence,
    parent: id,
    friends: id,
  };
}

function cellsFor(size: number, isWild: boolean): Record<string, fc.Arbitrary<any>> {
  const values = valuesFor(size, isWild);
  const nullable = ['small', 'real', 'when', 'kind', 'flag', 'title', 'parent'];
  return {
    ...values,
    ...Object.fromEntries(nullable.map((name) => [name, orNull(values[name])])),
    email: rarely(fc.constant(null), values.email, 2),
    tags: orNull(fc.array(values.tags, { maxLength: 3 })),
    friends: fc.array(values.friends, { maxLength: 2 }),
    extra: fc.constantFrom<unknown>(null, 1, { a: [1, { b: null }] }, { a: [] }, ['x']),
  };
}

/** A row in the form that it is read back in, with an id that a table of about `size` rows may well have. */
export function rowFor(size: number, isWild = true): fc.Arbitrary<Row> {
  return fc.record(cellsFor(size, isWild), { noNullPrototype: true });
}

/** A few fields of a row. Now and then one is `undefined`, or is the key. */
export function patchFor(size: number): fc.Arbitrary<Row> {
  const { id, ...cells } = cellsFor(size, true);
  const field = fc.oneof(...Object.entries(cells).map(([name, cell]) => fc.tuple(fc.constant(name), cell)));
  const odd = fc.oneof(fc.tuple(fc.constant('id'), id), fc.constant(['wide', undefined]));
  return fc
    .array(rarely(field, odd, 20), { minLength: 1, maxLength: 3 })
    .map((fields) => Object.fromEntries(fields));
}

const stock = new Map<string, Row[]>();

/** Many rows at once, with distinct ids from `firstId` up: rising for an even seed, and shuffled for an odd one. */
export function sampleRows(count: number, seed: number, size = count, firstId = 0): Row[] {
  const isWild = seed % 3 === 0;
  const name = `${size} ${isWild}`;
  if (!stock.has(name)) {
    stock.set(
      name,
      fc.sample(rowFor(size, isWild), {
        seed: size,
        numRuns: Math.min(2003, 3 * size + 101),
        unbiased: true,
      }),
    );
  }
  const rows = stock.get(name)!;
  return Array.from({ length: count }, (_, i) => {
    const id = firstId + (seed % 2 === 0 ? i : (i * 100_003) % count);
    return { ...rows[(seed + i) % rows.length], id, email: id % 5 === 4 ? null : `u${id}` };
  });
}
