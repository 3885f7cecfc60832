import { animationFrames, BehaviorSubject, type Observable, Subject } from 'rxjs';
import { auditDiffs, batch, column, combine, type Diff, type Row, table } from 'rx-sluice';
import { expectTypeOf } from 'vitest';
import { type Flight, flights, schema } from './flights.js';

expectTypeOf<Row<typeof schema>>().toEqualTypeOf<Flight>();
expectTypeOf([...flights]).toEqualTypeOf<Flight[]>();
expectTypeOf(flights.select(['id', 'at']).limit(5).rows$()).toEqualTypeOf<
  Observable<{ id: number; at: Date }[]>
>();
expectTypeOf(flights.select('id').range('delay', [0, 1]).first()).toEqualTypeOf<{ id: number } | undefined>();
expectTypeOf([flights.sum('delay'), flights.indexOf(3)]).toEqualTypeOf<number[]>();
expectTypeOf(flights.min('at')).toEqualTypeOf<Date | null>();
expectTypeOf(flights.avg$('delay')).toEqualTypeOf<Observable<number | null>>();

expectTypeOf(flights.facet('crew')[0].value).toEqualTypeOf<'pilot' | 'steward'>();
expectTypeOf(
  flights.facet('delay', { aggregates: { last: { max: 'at' } } })[0].last,
).toEqualTypeOf<Date | null>();
flights.facet$('origin', { limit: 5, zeros: true, keep: new Subject<string[] | null>() });
expectTypeOf(
  flights.histogram('at', { interval: 'day', timeZone: 'Europe/Paris' })[0].x0,
).toEqualTypeOf<Date>();
flights.histogram$('delay', new BehaviorSubject({ step: 10, domain: [0, 60] }));
const [group] = flights.groupBy(['cabin', 'delay'], {
  n: 'count',
  late: { avg: 'delay' },
  routes: { distinct: 'route' },
});
expectTypeOf({ ...group }).toEqualTypeOf<{
  cabin: Flight['cabin'];
  delay: number | null;
  n: number;
  late: number | null;
  routes: number;
}>();

// A value that is read can be given back as an input.
flights.category('origin', flights.facet('origin')[0].value).category(
  'delay',
  flights.facet('delay').map(({ value }) => value),
);

flights
  .changes$()
  .pipe(auditDiffs(() => animationFrames()))
  .subscribe(({ added }) => {
    expectTypeOf(added.toArray()).toEqualTypeOf<Flight[]>();
    expectTypeOf([...added.keys()]).toEqualTypeOf<number[]>();
    expectTypeOf(added.column('delay')).toEqualTypeOf<ArrayLike<number>>();
    // @ts-expect-error: a misspelt column
    added.column('dealy');
  });
flights.changes$().subscribe((diff: Diff<Flight>) => diff.reset);
table({ code: column.string({ key: true }) }).get('UA1');
// @ts-expect-error: without a key column, keys are serial numbers
table({ code: column.string() }).get('UA1');

combine({ rows: flights.rows$(), total: flights.count$() }).subscribe(({ rows, total }) => {
  expectTypeOf(rows).toEqualTypeOf<Flight[]>();
  expectTypeOf(total).toBeNumber();
});
expectTypeOf(batch(() => flights.count())).toBeNumber();
expectTypeOf(flights.transaction(() => flights.clear())).toBeVoid();

// @ts-expect-error: dates have no sum
flights.sum('at');
// @ts-expect-error: numbers have no calendar
flights.histogram('delay', { interval: 'day' });
// @ts-expect-error: a misspelt column
flights.groupBy('origin', { late: { avg: 'dealy' } });
// @ts-expect-error: not selected
expectTypeOf(flights.select('id').first()!.delay);
// @ts-expect-error: an async function
void batch(async () => {});
// @ts-expect-error: an async function
void flights.transaction(async () => {});
