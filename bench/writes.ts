import { crossfilterDashboard } from './dashboard/crossfilter.js';
import { sluiceDashboard } from './dashboard/sluice.js';
import { brushAt, type Dashboard, type Flight, outlineOf } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { compare, type Engine } from './support/harness.js';
import { joined, timeSteps } from './support/measure.js';
import { seeded } from './support/random.js';

/** Both engines do this many of each write, whose answers are compared. */
const COMPARED = 20;

/** `writes` may be more, since an engine that takes microseconds needs more samples than one that takes a second. */
function engine(create: (rows: Flight[]) => Dashboard, writes: number): Engine {
  return async (setting) => {
    const flights = await loadFlights(setting.rows, setting);
    const random = seeded(setting.seed);
    const dashboard = create(flights.slice());
    dashboard.brush('minute', brushAt(outlineOf(flights), 'minute', 0.25, 0.75));
    const stride = Math.floor(flights.length / 5000);
    const insert = (i: number): number => {
      dashboard.insert({ ...flights[Math.floor(random() * flights.length)], id: flights.length + i });
      return dashboard.read();
    };
    const remove = (i: number): number => {
      dashboard.remove(flights[((i * 2003) % 5000) * stride]);
      return dashboard.read();
    };
    const first = [timeSteps(COMPARED, insert), timeSteps(COMPARED, remove)];
    const [Insert, Delete] = [insert, remove].map((write, kind) => ({
      ...joined([first[kind], timeSteps(writes - COMPARED, (i) => write(COMPARED + i))]),
      answer: first[kind].answer,
    }));
    return { Insert, Delete };
  };
}

await compare(
  'One write under the dashboard',
  { Sluice: engine(sluiceDashboard, 5000), crossfilter2: engine(crossfilterDashboard, COMPARED) },
  [{ rows: 100_000 }, { rows: 1_000_000 }],
);
