import { loadFlights } from '../support/flights.js';
import { seeded, shuffle } from '../support/random.js';

export type FileRow = { id: number } & Record<string, unknown>;

type Cells = (random: () => number, id: number) => object;

const MADE_UP: Record<string, Cells> = {
  floats: (random) => ({ x: random() + random() / 2 ** 32, y: 1e6 * (random() - 0.5) }),
  category: (random) => ({ shop: `shop ${Math.floor(random() * 100_000)}` }),
  missing: (random) => ({
    bonus: random() < 0.05 ? random() : null,
    note: random() < 0.05 ? `note ${Math.floor(random() * 1e6)}` : null,
    paid: random() < 0.05 ? random() < 0.5 : null,
  }),
  distinct: (random, id) => ({
    email: `user${id}@example.org`,
    at: new Date(Date.UTC(2024, 0, 1) + random() * 365 * 86_400_000),
  }),
};

export const SHAPES = ['flights', ...Object.keys(MADE_UP)];

/** Rows in random order, each with a distinct `id`. */
export async function rowsOf(shape: string, count: number, seed: number): Promise<FileRow[]> {
  const random = seeded(seed);
  if (shape === 'flights') {
    const flights = shuffle(await loadFlights(count), random);
    return flights.map(({ id, date, delay, distance, origin, destination }) => ({
      id,
      date: new Date(date),
      delay,
      distance,
      origin,
      destination,
    }));
  }
  const ids = shuffle([...new Array<void>(count).keys()], random);
  return ids.map((id) => ({ id, ...MADE_UP[shape](random, id) }));
}
