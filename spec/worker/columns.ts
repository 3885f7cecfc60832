import { column, defineColumn } from 'rx-sluice';

/** A value that would lose its class on the way between threads. */
export class Money {
  readonly cents: number;

  constructor(cents: number) {
    this.cents = cents;
  }
}

const money = defineColumn({
  name: 'money',
  stores: 'number',
  encode: (value: Money) => (value instanceof Money ? value.cents : undefined),
  decode: (cents: number) => new Money(cents),
});

export const priceColumns = { price: money({ nullable: true }) };

/** Columns made of functions, which only the worker has. */
export const bookColumns = {
  id: column.number({ key: true, parse: (raw: string | number) => Number(raw) }),
  title: column.text({ tokenize: (text) => text.split(' '), stopWords: ['the'] }),
  author: column.string({ collate: new Intl.Collator('sv') }),
  length: column.number({ from: (row) => row.title.length }),
  shelf: column.category(['up', 'down']),
};

export const BOOKS = [
  { id: '1', title: 'the c++ book', author: 'Ö', shelf: 'up' },
  { id: '2', title: '+++ notes', author: 'z', shelf: 'up' },
  { id: '3', title: 'c primer', author: 'Ä', shelf: 'down' },
] as const;

export const mixedColumns = {
  name: column.string(),
  kind: column.category({ nullable: true }),
  tags: column.tags({ nullable: true }),
  extra: column.json(),
};

/** Rows whose inferred column holds what JSON cannot. */
export function looseRows(count: number) {
  return Array.from({ length: count }, (_, i) => ({ when: [new Date(i), 'tbd', [5n]][i % 3] }));
}

/** Cells that JSON text would lose or alter, among enough others to fill several pages. */
export function mixedRows(count: number) {
  const odd = [Infinity, '\ud83d', true, '1', 1];
  return Array.from({ length: count }, (_, i) => ({
    name: `n${i}`,
    kind: i % 2 === 0 ? i : (odd[i % 7] ?? null),
    tags: i % 5 === 0 ? null : [odd[i % 5], i % 9000, `t${i % 3}`].slice(i % 4),
    extra: { zero: i % 1000 === 0 ? -0 : 0 },
  }));
}
