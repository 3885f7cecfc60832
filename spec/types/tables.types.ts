import {
  column,
  defineColumn,
  fromRows,
  indexRows,
  type NewRow,
  type Schema,
  type Table,
  table,
} from 'rx-sluice';
import { expectTypeOf } from 'vitest';
import { type Flight, flights, schema } from './flights.js';

declare const flight: Flight;
fromRows(schema, [flight]);
fromRows(schema, flights.limit(5));
flights.insert({ ...flight, at: '2024-01-01', delay: undefined });
flights.upsertMany(new Set([flight]));
flights.updateBy('code', 'UA1', { delay: null, at: 0 });
flights.updateMany({ cancelled: true }, { crew: [] });
const { delay: _delay, meta: _meta, ...required } = flight;
flights.insert(required satisfies NewRow<typeof schema>);

// Rows declared apart from the call, whose types have widened.
const plain = [{ id: 1, name: 'oak', tags: ['tree'], seen: '2024-01-01' }];
fromRows(
  { id: column.number({ key: true }), name: column.category(), tags: column.tags(), seen: column.date() },
  plain,
);

// Options that are chosen at run time, and a schema declared apart from its table.
declare const isOptional: boolean;
const apart = {
  n: column.number({ nullable: isOptional }),
  twice: column.category({ from: (row) => row.n * 2 }),
};
expectTypeOf(table(apart).first()!.n).toEqualTypeOf<number | null>();
table(apart).insert({ n: 1 });

const SIZES = ['S', 'M'] as const;
const orders = table({
  size: column.category(SIZES, { nullable: true }),
  note: column.category({ nullable: true }),
  price: column.number({ parse: (text: string) => Number(text) }),
  count: column.number({ parse: Number }),
  status: column.category(['open', 'paid'], { parse: (code: number) => (code > 0 ? 'paid' : 'open') }),
  day: column.date({ parse: (raw) => new Date(raw), nullable: true }),
  total: column.number({ from: (row) => row.price * row.count }),
  label: column.text({
    from: ({ size }: { size: string }) => size,
    stopWords: ['the'],
    tokenize: (text) => text.split(' '),
  }),
});
orders.insert({ price: '4.50', count: '2', status: 0 });
orders.where({ price: 4.5, status: 'open' });
expectTypeOf(orders.select(['size', 'price', 'day', 'total', 'label']).first()!).toEqualTypeOf<{
  size: 'S' | 'M' | null;
  price: number;
  day: Date | null;
  total: number;
  label: string;
}>();

interface Task {
  id: string;
  hours?: number;
  state: 'open' | 'done';
  run(): void;
}
declare const tasks: Task[];
const indexed = indexRows(
  { id: column.string({ key: true }), hours: column.number({ nullable: true }), state: column.category() },
  tasks,
);
expectTypeOf(indexed.range('hours', [0, 1]).toArray()).toEqualTypeOf<Task[]>();
indexed.filter((task) => task.state === 'open').update({ hours: 2 });
indexed.upsert(tasks[0]);

const url = defineColumn({
  name: 'url',
  stores: 'string',
  encode: (value: URL | string) => new URL(value).href,
  decode: (href) => new URL(href),
});
const pages = fromRows({ address: url({ key: true }) }, [{ address: 'https://example.com' }]);
expectTypeOf(pages.findBy('address', 'https://example.com')).toEqualTypeOf<{ address: URL } | undefined>();
// A key is taken in any form that its column takes.
pages.get('https://example.com');
table({ day: column.date({ key: true }) }).indexOf('2024-01-01');

// Code that serves any table.
const sizeOf = <S extends Schema>(rows: Table<S>): number => rows.count();
sizeOf(flights);
declare const unknown: Table;
unknown
  .range('any', [0, 1])
  .text('other', 'a')
  .where({ third: { gt: 1 } })
  .orderBy('any')
  .facet('other');

// @ts-expect-error: a required column is absent
flights.insert({ id: 1 });
// @ts-expect-error: not nullable
flights.insert({ ...flight, code: null });
// @ts-expect-error: a property that the schema lacks
fromRows({ id: column.number() }, [{ id: 1, name: 'oak' }]);
// @ts-expect-error: the wrong type
flights.updateBy('id', 1, { delay: 'late' });
// @ts-expect-error: the wrong type of key
flights.get('1');
// @ts-expect-error: a boolean cannot be unique
flights.createUniqueIndex('cancelled');
// @ts-expect-error: parse takes the raw form
orders.insert({ price: 4.5, count: 1, status: 0 });
// @ts-expect-error: a predicate does not
orders.where({ price: '4.50' });
// @ts-expect-error: a row of the caller's own needs all its properties
indexed.insert({ id: 'a', state: 'open' });
// @ts-expect-error: the objects lack the column
indexRows({ cost: column.number() }, tasks);
