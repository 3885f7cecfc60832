import { crossfilterDashboard } from './dashboard/crossfilter.js';
import { loopDashboard } from './dashboard/loop.js';
import { sluiceDashboard } from './dashboard/sluice.js';
import { type Dashboard, drags, type Flight, jumps, outlineOf, toggles } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { bytesInUse, bytesPerRow, compare, type Engine, type Setting } from './support/harness.js';
import { timeSteps } from './support/measure.js';

/** The rows go out of scope here, so memory counts them only for an engine that keeps them. */
async function build(create: (rows: Flight[]) => Dashboard, setting: Setting) {
  const flights = await loadFlights(setting.rows, setting);
  const outline = outlineOf(flights);
  await bytesInUse();
  let dashboard!: Dashboard;
  const Build = timeSteps(1, () => (dashboard = create(flights)).read());
  return { dashboard, outline, Build };
}

function engine(create: (rows: Flight[]) => Dashboard): Engine {
  return async (setting) => {
    const baseline = await bytesInUse();
    const { dashboard, outline, Build } = await build(create, setting);
    await bytesInUse();
    // The first gestures of a process also pay for compiling the engine, so they get a row of their own.
    const first =
      create === loopDashboard
        ? {}
        : { 'Drag, in a new process': drags(dashboard, outline, setting.seed + 1000).Drag };
    const steps = [drags, jumps, toggles].map((work) => work(dashboard, outline, setting.seed));
    const memory = await bytesPerRow(baseline, setting.rows);
    dashboard.read();
    return Object.assign({ Build }, first, ...steps, {
      'Memory a row, after all steps': memory,
    });
  };
}

await compare(
  'Dashboard',
  {
    Sluice: engine(sluiceDashboard),
    crossfilter2: engine(crossfilterDashboard),
    loop: engine(loopDashboard),
  },
  [{ rows: 100_000 }, { rows: 1_000_000 }, { rows: 1_000_000, variant: 'shuffled' }, { rows: 3_000_000 }],
);
