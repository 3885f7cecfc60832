import { column, defineColumn, fromRows } from 'rx-sluice';

// What fixtures/version-1.arrow holds. That file must open in every release: never write it again.

const url = defineColumn({
  name: 'url',
  stores: 'string',
  encode: (value: URL | string) => new URL(value).href,
  decode: (href: string) => new URL(href),
});

export const withFunctions = {
  cents: column.number({ parse: (euros: number) => euros * 100 }),
  home: url({ nullable: true }),
  shout: column.string({ from: (row) => row.email.toUpperCase() }),
};

export function versionOneTable() {
  const table = fromRows(
    {
      email: column.string(),
      score: column.number({ nullable: true }),
      seen: column.date({ nullable: true }),
      size: column.category(['S', 'M', 'L']),
      mixed: column.category({ nullable: true }),
      tags: column.tags({ nullable: true }),
      active: column.boolean({ nullable: true }),
      bio: column.text({ stopWords: ['the'], collate: new Intl.Collator('sv') }),
      extra: column.json({ nullable: true }),
      ...withFunctions,
    },
    [
      {
        email: 'a@x',
        score: -0,
        seen: '1969-07-20T20:17:40.123Z',
        size: 'S',
        mixed: 2,
        tags: ['oak', 'oak'],
        active: true,
        bio: 'ö the end',
        extra: { a: [1, -0] },
        cents: 1.5,
        home: 'https://example.org/a',
      },
      { email: 'deleted@x', size: 'M', bio: '', cents: 0 },
      {
        email: 'b@x',
        score: Infinity,
        size: 'L',
        mixed: '2',
        tags: [],
        active: false,
        bio: 'z \ud800',
        extra: 'text',
        cents: 2,
      },
      { email: 'c@x', size: 'S', bio: 'å', cents: 3 },
    ],
  );
  table.createUniqueIndex('email');
  table.deleteBy('email', 'deleted@x');
  return table;
}
