import { fromRows, indexRows } from 'rx-sluice';
import { type Case, type Probe, READS, UNSTRUCTURED } from './arrays/reads.js';
import { type Keyed, keyedMap, keyedTable, timeKeyed } from './arrays/writes.js';
import { flightSchema } from './dashboard/sluice.js';
import { type Flight, outlineOf } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { bytesInUse, bytesPerRow, compare, type Engine, type Setting } from './support/harness.js';
import { type Measurements, timeSteps, warmUp } from './support/measure.js';
import { seeded } from './support/random.js';

interface Contender {
  /** What it keeps of the rows. */
  hold(flights: Flight[]): unknown;
  open(flights: Flight[]): { run: (read: Case, probe: Probe) => number; keyed: () => Keyed };
}

const sluice: Contender = {
  hold: (flights) => fromRows(flightSchema, flights),
  open(flights) {
    const tables = { columnar: fromRows(flightSchema, flights), objects: indexRows(flightSchema, flights) };
    return { run: (read, probe) => read.sluice(tables, probe), keyed: () => keyedTable(tables) };
  },
};

const array: Contender = {
  hold: (flights) => flights,
  open: (flights) => ({ run: (read, probe) => read.array(flights, probe), keyed: () => keyedMap(flights) }),
};

async function memoryOf(contender: Contender, setting: Setting): Promise<Measurements> {
  const baseline = await bytesInUse();
  const held = await loadFlights(setting.rows, setting).then((flights) => [contender.hold(flights)]);
  const memory = await bytesPerRow(baseline, setting.rows);
  held.pop();
  return { 'Memory a row, before any query': memory };
}

function engine(contender: Contender): Engine {
  return async (setting) => {
    const measurements = setting.rows >= 100_000 ? await memoryOf(contender, setting) : {};
    const flights = await loadFlights(setting.rows, setting);
    const random = seeded(setting.seed);
    const probes = Array.from({ length: 100_000 }, () => ({
      ...flights[Math.floor(random() * flights.length)],
    }));
    const { run, keyed } = contender.open(flights);
    const calls = Math.min(5000, Math.max(30, Math.round(3e7 / setting.rows)));
    const reads = Object.values(READS);
    await bytesInUse();

    measurements['First query, cold'] = timeSteps(1, () => run(reads[0], probes[0]));
    measurements['Unrelated queries, from cold'] = timeSteps(calls, (i) =>
      run(reads[i % reads.length], probes[i]),
    );
    for (const [name, read] of Object.entries(READS)) {
      warmUp((i) => run(read, probes[i % probes.length]));
      measurements[name] = timeSteps(calls, (i) => run(read, probes[calls + i]));
    }
    measurements['Unrelated queries, warm'] = timeSteps(calls, (i) =>
      run(reads[i % reads.length], probes[2 * calls + i]),
    );
    for (const [name, read] of Object.entries(UNSTRUCTURED))
      measurements[name] = timeSteps(Math.ceil(calls / 6), (i) => run(read, probes[i]));
    return { ...measurements, ...timeKeyed(keyed(), probes, setting.rows, outlineOf(flights).busiest) };
  };
}

await compare('One-off work', { Sluice: engine(sluice), 'array or Map': engine(array) }, [
  { rows: 1000 },
  { rows: 100_000 },
  { rows: 1_000_000 },
]);
