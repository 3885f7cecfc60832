import { crossfilterDashboard } from '../dashboard/crossfilter.js';
import { sluiceDashboard } from '../dashboard/sluice.js';
import { type Dashboard, drags, type Flight, jumps, outlineOf, toggles } from '../dashboard/workload.js';
import { type Measurements, timeSteps } from '../support/measure.js';

const ENGINES = { Sluice: sluiceDashboard, crossfilter2: crossfilterDashboard };

export type EngineName = keyof typeof ENGINES;

export async function measure(engine: EngineName, seed: number): Promise<Measurements> {
  if (!crossOriginIsolated) throw new Error('Without cross-origin isolation, the clock is too coarse.');
  const flights = (await (await fetch('flights.json')).json()) as Flight[];
  const outline = outlineOf(flights);
  let dashboard!: Dashboard;
  gc!();
  const Build = timeSteps(1, () => (dashboard = ENGINES[engine](flights)).read());
  gc!();
  const first = drags(dashboard, outline, seed + 1000).Drag;
  return Object.assign(
    { Build, 'Drag, in a new page': first },
    ...[drags, jumps, toggles].map((work) => work(dashboard, outline, seed)),
  );
}
