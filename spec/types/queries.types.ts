import { BehaviorSubject, map, type Observable, of, Subject } from 'rxjs';
import {
  column,
  defineIndex,
  difference,
  type Direction,
  intersection,
  not,
  type Query,
  split,
  table,
  union,
  type Where,
} from 'rx-sluice';
import { expectTypeOf } from 'vitest';
import { type Flight, flights, schema } from './flights.js';

// Inputs as people declare them.
flights.range('delay', new BehaviorSubject<[number, number] | null>(null));
flights.range('delay', new BehaviorSubject([0, 60]));
flights.range('delay', new Subject<readonly [number | null, number | null]>());
flights.range('delay', of(5).pipe(map((gte) => ({ gte }))));
flights.range('delay', new Subject<{ gte?: number | null; lt?: number }>());
flights
  .range('at', [new Date(), '2024-01-01'])
  .range('at', new Subject<[Date, Date]>())
  .range('at', { lt: Date.now() });
flights.category('origin', new Subject<string[]>()).category('origin', new Subject<string | null>());
flights
  .category('origin', new Set(['ORD']))
  .category('origin', [null])
  .category('cancelled', true);
flights.category('cabin', new BehaviorSubject<Flight['cabin'][]>([])).category('crew', 'pilot');
flights.text('route', new BehaviorSubject('')).text(['route'], new Subject<string | undefined>());
flights.filter((row) => row.delay! > 5).filter(new BehaviorSubject<((row: Flight) => boolean) | null>(null));
flights.where({
  cancelled: true,
  origin: ['ORD'],
  delay: { between: [0, 5] },
  crew: { all: ['pilot'] },
  meta: { missing: true },
});
flights.where({
  id: new Subject<number | null>(),
  route: { search: 'ord' },
  code: { gte: 'A' },
  at: { lt: new Date() },
});
flights.where(new Subject<{ origin?: string | null; delay?: { gt: number } }>());
flights
  .orderBy('delay', 'desc')
  .orderBy('at', new Subject<Direction>())
  .orderBy(new Subject<'delay' | 'at'>());
flights.orderBy([['delay', 'desc'], 'at', { column: 'code', direction: 'asc' }]);
flights.offset(new BehaviorSubject(0)).limit(new Subject<number | null>());
flights.without('origin', new BehaviorSubject([0, 1]));
flights.related('origin', table({ code: column.string({ key: true }) }).limit(3));

// A constant or an input, chosen at run time, and a variable that holds a narrowing query.
declare const either: string | Observable<string>;
let narrowing: Query<typeof schema> = flights;
narrowing = narrowing.text('route', either);
const late: Where<typeof schema> = { delay: { gt: 15 } };
narrowing.where(late);

interface Form {
  delay: [number, number] | null;
  origins?: string[];
}
const form = split(new BehaviorSubject<Form>({ delay: null }));
flights.range('delay', form.delay).category('origin', form.origins);

const byOrigin = ['ORD', 'LAX'].map((origin) => flights.where({ origin }));
expectTypeOf(union(...byOrigin).toArray()).toEqualTypeOf<Flight[]>();
expectTypeOf(difference(flights, ...byOrigin).first()).toEqualTypeOf<Flight | undefined>();
expectTypeOf(intersection(flights.select('id'), not(flights)).toArray()).toEqualTypeOf<{ id: number }[]>();
expectTypeOf(byOrigin.reduce((all, next) => union(all, next)).count()).toBeNumber();

const airport = defineIndex({
  name: 'airport',
  columns: ['origin', 'code'],
  where: (code: string) => [{ origin: code }, { code }],
});
flights.match(airport, 'ORD').match(airport, new Subject<string | null>());

// @ts-expect-error: a misspelt column
flights.range('dealy', [0, 1]);
// @ts-expect-error: range on text
flights.range('route', ['a', 'b']);
// @ts-expect-error: text on a category
flights.text('origin', 'ORD');
// @ts-expect-error: strings for a number
flights.range('delay', new Subject<[string, string]>());
// @ts-expect-error: outside the closed set
flights.category('cabin', 'business');
// @ts-expect-error: a constant null
flights.category('origin', null);
// @ts-expect-error: a misspelt column
flights.where({ dealy: 1 });
// @ts-expect-error: an ambiguous array
flights.where({ delay: [0, 1] });
// @ts-expect-error: an unknown operator
flights.where({ delay: { above: 1 } });
// @ts-expect-error: tags have no order
flights.orderBy('crew');
// @ts-expect-error: a window cannot be narrowed
flights.limit(5).where({ id: 1 });
// @ts-expect-error: nor ordered
flights.offset(5).orderBy('id');
// @ts-expect-error: nor combined
union(flights, flights.limit(5));
// @ts-expect-error: another table
union(flights, table({ n: column.number() }));
// @ts-expect-error: the index takes a string
flights.match(airport, 5);
// @ts-expect-error: the table lacks the index's columns
table({ n: column.number() }).match(airport, 'ORD');
