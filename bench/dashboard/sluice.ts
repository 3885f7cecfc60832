import { column, fromRows } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import { digest } from '../support/measure.js';
import {
  AXES,
  BIN_WIDTH,
  type Brush,
  type Dashboard,
  digestOfTop,
  type Flight,
  TOP,
  weigh,
} from './workload.js';

export const flightSchema = {
  id: column.number({ key: true }),
  date: column.date(),
  minute: column.number(),
  delay: column.number(),
  distance: column.number(),
  origin: column.category(),
  destination: column.category(),
};

export function sluiceDashboard(rows: Flight[]): Dashboard {
  const flights = fromRows(flightSchema, rows);
  const brushes = AXES.map(() => new BehaviorSubject<Brush | null>(null));
  const origins = new BehaviorSubject<string[] | null>(null);
  const shown = AXES.reduce(
    (query, axis, i) => query.range(axis, brushes[i]),
    flights.category('origin', origins),
  );

  const outputs = new Int32Array(7);
  AXES.forEach((axis, i) => {
    const step = BIN_WIDTH[axis];
    shown
      .without(axis)
      .histogram$(axis, { step })
      .subscribe((bins) => {
        outputs[i] = 0;
        for (const { x0, count } of bins) outputs[i] += weigh(x0.valueOf() / step, count);
      });
  });
  shown
    .without('origin')
    .facet$('origin')
    .subscribe((buckets) => {
      outputs[4] = 0;
      for (const { value, count } of buckets) outputs[4] += weigh(value as string, count);
    });
  shown.count$().subscribe((count) => (outputs[5] = count));
  shown
    .orderBy('delay', 'desc')
    .limit(TOP)
    .rows$()
    .subscribe((top) => (outputs[6] = digestOfTop(top)));

  return {
    brush: (axis, range) => brushes[AXES.indexOf(axis)].next(range),
    choose: (chosen) => origins.next(chosen),
    read: () => outputs.reduce(digest, 0),
    insert: (flight) => flights.insert(flight),
    remove: ({ id }) => void flights.deleteBy('id', id),
  };
}
