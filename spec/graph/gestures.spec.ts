import { BehaviorSubject } from 'rxjs';
import { batch, column, fromRows } from 'rx-sluice';
import { expect, it } from 'vitest';
import { record } from '../observe.js';

const rows = Array.from({ length: 8192 }, (_, id) => ({ id, tens: Math.floor(id / 10), odd: id % 2 }));
const start = () => fromRows({ id: column.number(), tens: column.number(), odd: column.number() }, rows);

it('leaves the values between two chosen ones out of the first rows by that column', () => {
  const chosen$ = new BehaviorSubject([0, 500]);
  const top = record(start().category('tens', chosen$).orderBy('tens', 'desc').limit(15).rows$());
  for (let low = 1; low < 8; low++) {
    chosen$.next([low, 500]);
    const expected = [500, low].flatMap((tens) => rows.filter((row) => row.tens === tens)).slice(0, 15);
    expect(top.values.at(-1)).toEqual(expected);
  }
});

it('lists the same facet as before after a drag has met new values and come back', () => {
  const ids$ = new BehaviorSubject([303, 344]);
  const odd$ = new BehaviorSubject([0, 1]);
  const facet = record(start().range('id', ids$).category('odd', odd$).facet$('tens'));
  ids$.next([304, 345]);
  const before = facet.values.at(-1);
  for (let step = 1; step < 30; step++) ids$.next([304 - 7 * step, 345 - 7 * step]);
  batch(() => {
    ids$.next([304, 345]);
    odd$.next([0, 1, 2]);
  });
  expect(facet.values.at(-1)).toEqual(before);
});
