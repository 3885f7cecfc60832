import type { Item } from '../../wide/rows.js';
import type { OutputName } from './outputs.js';

/** The share of the rows that the slider lets through. */
export const WIDTH = 0.3;

/** An output that is kept current, beside a total of the same rows. Each call resolves to the output after it. */
export interface Watched {
  drag(low: number): Promise<unknown>;
  update(id: number, score: number): Promise<unknown>;
  stop(): void;
}

/** Lookups and writes. Those that take a `tier` act on all its rows. */
export interface Calls {
  connect(): unknown;
  get(id: number): unknown;
  findBy(email: string): unknown;
  insert(row: Item): unknown;
  upsert(row: Item): unknown;
  updateBy(id: number, score: number): unknown;
  deleteBy(id: number): unknown;
  insertMany(rows: Item[]): unknown;
  upsertMany(rows: Item[]): unknown;
  updateMany(tier: number, bonus: number): unknown;
  deleteMany(tier: number): unknown;
  load(rows: Item[]): unknown;
  replaceAll(rows: Item[]): unknown;
  clear(): unknown;
}

/** One way to keep the rows elsewhere. `low` is the slider's lower end. */
export interface Contender {
  readonly calls: Calls;
  read(name: OutputName, low: number): Promise<unknown>;
  watch(name: OutputName, low: number): Promise<Watched & { first: unknown }>;
}

/** By hand, an output is kept current by asking again. */
export function askingAgain(
  calls: Calls,
  ask: (name: OutputName, low: number, isFirst: boolean) => Promise<unknown>,
): Contender['watch'] {
  return async (name, low) => ({
    first: await ask(name, low, true),
    drag: (to) => ask(name, (low = to), false),
    update: async (id, score) => (await calls.updateBy(id, score), ask(name, low, false)),
    stop() {},
  });
}
