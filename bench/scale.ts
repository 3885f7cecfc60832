import { crossfilterDashboard } from './dashboard/crossfilter.js';
import { sluiceDashboard } from './dashboard/sluice.js';
import { type Dashboard, drags, type Flight, outlineOf } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { bytesInUse, compare, type Engine } from './support/harness.js';

/** The engines hold different rows here, so their answers are not compared; `dashboard.ts` does that. */
function engine(create: (rows: Flight[]) => Dashboard, share: number): Engine {
  return async (setting) => {
    const { dashboard, outline } = await loadFlights(setting.rows * share, setting).then((flights) => ({
      dashboard: create(flights),
      outline: outlineOf(flights),
    }));
    await bytesInUse();
    const measured = Object.entries(drags(dashboard, outline, setting.seed));
    return Object.fromEntries(
      measured.map(([work, measurement]) => [work, { ...measurement, answer: undefined }]),
    );
  };
}

await compare(
  'Scale',
  { Sluice: engine(sluiceDashboard, 1), 'crossfilter2 on a tenth': engine(crossfilterDashboard, 0.1) },
  [{ rows: 10_000_000 }],
);
