import { column, fromRows } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import { flightSchema } from './dashboard/sluice.js';
import { type Brush, brushAt, type Flight, outlineOf, weigh } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { compare, type Engine } from './support/harness.js';
import { type Measurements, timeSteps } from './support/measure.js';
import { seeded } from './support/random.js';

interface Airport {
  code: string;
  /** Made up, and even between 0 and 1440 like the minute of a flight. */
  rank: number;
}

/** Each returns a function that moves a slider and gives a digest of the result. */
type Work = (flights: Flight[], airports: Airport[]) => (brush: Brush) => number;
type Works = Record<
  'groupBy origin: count, sum, max' | 'groupBy route: count' | 'related: flights by airports',
  Work
>;

function live(
  subscribe: (slider: BehaviorSubject<Brush>, report: (digest: number) => void) => void,
): ReturnType<Work> {
  const slider = new BehaviorSubject<Brush>([0, 0]);
  let latest = 0;
  subscribe(slider, (digest) => (latest = digest));
  return (brush) => (slider.next(brush), latest);
}

const sluice: Works = {
  'groupBy origin: count, sum, max': (flights) =>
    live((slider, report) =>
      fromRows(flightSchema, flights)
        .range('minute', slider)
        .groupBy$(['origin'], { n: 'count', total: { sum: 'delay' }, worst: { max: 'delay' } })
        .subscribe((groups) =>
          report(
            groups.reduce(
              (sum, { origin, n, total, worst }) => (sum + weigh(origin as string, n + total + worst!)) | 0,
              0,
            ),
          ),
        ),
    ),
  'groupBy route: count': (flights) =>
    live((slider, report) =>
      fromRows(flightSchema, flights)
        .range('minute', slider)
        .groupBy$(['origin', 'destination'], { n: 'count' })
        .subscribe((groups) =>
          report(
            groups.reduce(
              (sum, { origin, destination, n }) =>
                (sum + weigh(origin as string, weigh(destination as string, n))) | 0,
              0,
            ),
          ),
        ),
    ),
  'related: flights by airports': (flights, airports) =>
    live((slider, report) => {
      const chosen = fromRows({ code: column.string({ key: true }), rank: column.number() }, airports).range(
        'rank',
        slider,
      );
      fromRows(flightSchema, flights).related('origin', chosen).count$().subscribe(report);
    }),
};

const loop: Works = {
  'groupBy origin: count, sum, max':
    (flights) =>
    ([low, high]) => {
      const groups = new Map<string, { n: number; total: number; worst: number }>();
      for (const { minute, origin, delay } of flights) {
        if (minute < low || minute > high) continue;
        let group = groups.get(origin);
        if (!group) groups.set(origin, (group = { n: 0, total: 0, worst: delay }));
        group.n++;
        group.total += delay;
        group.worst = Math.max(group.worst, delay);
      }
      return [...groups].reduce(
        (sum, [origin, { n, total, worst }]) => (sum + weigh(origin, n + total + worst)) | 0,
        0,
      );
    },
  'groupBy route: count':
    (flights) =>
    ([low, high]) => {
      const origins = new Map<string, Map<string, number>>();
      for (const { minute, origin, destination } of flights) {
        if (minute < low || minute > high) continue;
        let routes = origins.get(origin);
        if (!routes) origins.set(origin, (routes = new Map()));
        routes.set(destination, (routes.get(destination) ?? 0) + 1);
      }
      let sum = 0;
      for (const [origin, routes] of origins)
        for (const [destination, n] of routes) sum = (sum + weigh(origin, weigh(destination, n))) | 0;
      return sum;
    },
  'related: flights by airports':
    (flights, airports) =>
    ([low, high]) => {
      const chosen = new Set(
        airports.filter(({ rank }) => rank >= low && rank <= high).map(({ code }) => code),
      );
      let count = 0;
      for (const { origin } of flights) if (chosen.has(origin)) count++;
      return count;
    },
};

function engine(works: Works): Engine {
  return async (setting) => {
    const flights = await loadFlights(setting.rows, setting);
    const outline = outlineOf(flights);
    const random = seeded(setting.seed);
    const airports = [...new Set(flights.map(({ origin }) => origin))].map((code) => ({
      code,
      rank: Math.floor(random() * 1440),
    }));
    const steps = setting.rows < 100_000 ? 1000 : 60;
    const measurements: Measurements = {};
    for (const [name, work] of Object.entries(works)) {
      const move = work(flights, airports);
      const drag = (step: number): number => {
        const from = 0.25 + Math.abs((step % 240) - 120) / 400;
        return move(brushAt(outline, 'minute', from, from + 0.25));
      };
      drag(0);
      measurements[`${name}; drag`] = timeSteps(steps, (step) => drag(step + 1));
      measurements[`${name}; jump`] = timeSteps(steps / 2, () =>
        move(brushAt(outline, 'minute', random(), random())),
      );
    }
    return measurements;
  };
}

await compare('Groups and relations', { Sluice: engine(sluice), loop: engine(loop) }, [
  { rows: 10_000 },
  { rows: 1_000_000 },
]);
