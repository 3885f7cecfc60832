import { batch, combine, type Mode, type Row, type Table } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import type { flightSchema } from '../dashboard/sluice.js';
import { AXES, BIN_WIDTH, type Brush, digestOfTop, TOP, weigh } from '../dashboard/workload.js';
import { digest } from '../support/measure.js';
import type { Screen } from './script.js';

type Flights<M extends Mode> = Table<typeof flightSchema, Row<typeof flightSchema>, M>;

export function weighAll<T>(items: readonly T[], weighOne: (item: T) => number): number {
  return items.reduce((sum, item) => (sum + weighOne(item)) | 0, 0);
}

/** The dashboard on any kind of table. Its screen must be given only moves that change some output. */
export async function sluiceScreen<M extends Mode>(flights: Flights<M>, isLocal = false): Promise<Screen> {
  const brushes = AXES.map(() => new BehaviorSubject<Brush | null>(null));
  const origins = new BehaviorSubject<string[] | null>(null);
  const shown = AXES.reduce(
    (query, axis, i) => query.range(axis, brushes[i]),
    flights.category('origin', origins),
  );
  const outputs$ = combine({
    histograms: combine(AXES.map((axis) => shown.without(axis).histogram$(axis, { step: BIN_WIDTH[axis] }))),
    buckets: shown.without('origin').facet$('origin'),
    count: shown.count$(),
    top: shown.orderBy('delay', 'desc').limit(TOP).rows$(),
  });

  let latest = 0;
  let waiting: { resolve(answer: number): void; reject(error: unknown): void };
  const nextAnswer = (): Promise<number> => new Promise((resolve, reject) => (waiting = { resolve, reject }));
  const first = nextAnswer();
  outputs$.subscribe({
    next({ histograms, buckets, count, top }) {
      const weights = histograms.map((bins, i) =>
        weighAll(bins, (bin) => weigh(bin.x0.valueOf() / BIN_WIDTH[AXES[i]], bin.count)),
      );
      const facet = weighAll(buckets, (bucket) => weigh(bucket.value as string, bucket.count));
      latest = [...weights, facet, count, digestOfTop(top)].reduce(digest, 0);
      waiting.resolve(latest);
    },
    error: (error) => waiting.reject(error),
  });
  await first;

  return (controls) => {
    const answer = isLocal ? undefined : nextAnswer();
    batch(() => {
      brushes.forEach((brush, i) => brush.value !== controls.brushes[i] && brush.next(controls.brushes[i]));
      if (origins.value !== controls.origins) origins.next(controls.origins);
    });
    return answer ?? latest;
  };
}
