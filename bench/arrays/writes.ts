import type { Flight } from '../dashboard/workload.js';
import { type Measurements, timeSteps } from '../support/measure.js';
import type { Tables } from './reads.js';

/** Keyed lookups and writes. Each returns a number that shows what it did. */
export interface Keyed {
  find(id: number): number;
  insert(flight: Flight): number;
  update(id: number, delay: number): number;
  remove(id: number): number;
  insertMany(flights: Flight[]): number;
  updateMany(origin: string, delay: number): number;
  removeMany(origin: string): number;
}

export function keyedTable({ columnar }: Tables): Keyed {
  return {
    find: (id) => columnar.findBy('id', id)!.delay,
    insert: (flight) => (columnar.insert(flight), 1),
    update: (id, delay) => columnar.updateBy('id', id, { delay }),
    remove: (id) => columnar.deleteBy('id', id),
    insertMany: (flights) => (columnar.insertMany(flights), flights.length),
    updateMany: (origin, delay) => columnar.updateMany({ origin }, { delay }),
    removeMany: (origin) => columnar.deleteMany({ origin }),
  };
}

/** A `Map` of objects, changed in place and with no validation. */
export function keyedMap(flights: Flight[]): Keyed {
  const byId = new Map(flights.map((flight) => [flight.id, flight]));
  return {
    find: (id) => byId.get(id)!.delay,
    insert: (flight) => (byId.set(flight.id, flight), 1),
    update: (id, delay) => ((byId.get(id)!.delay = delay), 1),
    remove: (id) => Number(byId.delete(id)),
    insertMany(added) {
      for (const flight of added) byId.set(flight.id, flight);
      return added.length;
    },
    updateMany(origin, delay) {
      let count = 0;
      for (const flight of byId.values()) {
        if (flight.origin !== origin) continue;
        flight.delay = delay;
        count++;
      }
      return count;
    },
    removeMany(origin) {
      let count = 0;
      for (const flight of byId.values()) if (flight.origin === origin && byId.delete(flight.id)) count++;
      return count;
    },
  };
}

export function timeKeyed(keyed: Keyed, probes: Flight[], rows: number, origins: string[]): Measurements {
  const copies = (count: number, firstId: number): Flight[] =>
    Array.from({ length: count }, (_, i) => ({ ...probes[i % probes.length], id: firstId + i }));
  const singles = copies(20_000, rows);
  const batches = Array.from({ length: 10 }, (_, i) =>
    copies(rows / 10, 2 * rows + singles.length + (i * rows) / 10),
  );
  // Otherwise whoever allocates next pays for moving these copies out of the young generation.
  globalThis.gc!();
  return {
    'findBy, reading the row': timeSteps(500_000, (i) => keyed.find(probes[i % probes.length].id), 1000),
    'Insert one': timeSteps(singles.length, (i) => keyed.insert(singles[i]), 100),
    'Update one': timeSteps(singles.length, (i) => keyed.update(probes[i].id, i % 300), 100),
    'Delete one': timeSteps(singles.length, (i) => keyed.remove(singles[i].id), 100),
    'Update an origin': timeSteps(origins.length, (i) => keyed.updateMany(origins[i], 1000 + i)),
    'Delete an origin': timeSteps(origins.length, (i) => keyed.removeMany(origins[i])),
    'Insert a tenth': timeSteps(batches.length, (i) => keyed.insertMany(batches[i])),
  };
}
