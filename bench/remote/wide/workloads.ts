import type { Engine, Setting } from '../../support/harness.js';
import type { Measurements } from '../../support/measure.js';
import { seeded } from '../../support/random.js';
import { type Item, makeItems } from '../../wide/rows.js';
import type { Contender } from './contender.js';
import { type OutputName, outputOf, OUTPUTS, weigh } from './outputs.js';
import { type NoteSearch, timeText } from './text-workload.js';
import { type Counts, ONCE, time } from './timing.js';

interface Trial extends Setting, Counts {
  readonly outputs: readonly OutputName[];
}

type Workload = (contender: Contender, trial: Trial) => Promise<Measurements>;

/** What a write returns differs from engine to engine, so the rows that it leaves vouch for it. */
async function timeWrite(contender: Contender, counts: Counts, write: (index: number) => unknown) {
  const measurement = await time(counts, async (index) => (await write(index), 0));
  return { ...measurement, answer: weigh(await contender.read('sum of whole numbers', 0.5)) };
}

/** Rows of a tier of their own, with keys that the table does not have. */
function strangers(count: number, tier: number): Item[] {
  return makeItems(Math.max(count, 5), tier).map((row, i) => {
    const id = -1 - i - tier * count;
    return { ...row, id, email: `new${id}@example.com`, tier };
  });
}

const WORKLOADS: Record<string, Workload> = {
  async reads(contender, trial) {
    const { calls } = contender;
    const random = seeded(trial.seed);
    const anyId = (): number => 3 * Math.floor(random() * trial.rows);
    const measurements: Measurements = {
      connect: await time(trial, async () => (await calls.connect(), 0)),
      get: await time(trial, () => calls.get(anyId())),
      findBy: await time(trial, () => calls.findBy(`user${anyId()}@example.com`)),
    };
    for (const name of trial.outputs.filter((output) => outputOf(output).once))
      measurements[name] = await time(trial, () => contender.read(name, random() * 0.7));
    return measurements;
  },

  async live(contender, trial) {
    const measurements: Measurements = {};
    const stride = Math.max(1 / 400, 20 / trial.rows);
    const { score } = (await contender.calls.get(0)) as Item;
    // The slider ends away from this row, which the updates then move in and out.
    const start = score < 0.5 ? 0.5 : 0;
    for (const name of trial.outputs.filter((output) => outputOf(output).live)) {
      let watched!: Awaited<ReturnType<Contender['watch']>>;
      const subscribe = async () => (watched = await contender.watch(name, start)).first;
      measurements[`${name}: subscribe`] = await time(ONCE, subscribe);
      measurements[`${name}: drag`] = await time(trial, (step) =>
        watched.drag(start + stride * (10 - Math.abs(9 - (step % 18)))),
      );
      measurements[`${name}: update`] = await time(trial, (step) =>
        watched.update(0, step % 2 === 0 ? start + 0.25 : score),
      );
      watched.stop();
    }
    return measurements;
  },

  async writes(contender, trial) {
    const { calls } = contender;
    const single = strangers(trial.warmUps + trial.calls, 3);
    const few = { calls: Math.min(trial.calls, 10), warmUps: Math.min(trial.warmUps, 4) };
    const batches = Array.from({ length: few.warmUps + few.calls }, (_, i) => strangers(1000, 10 + i));
    const changed = (row: Item): Item => ({ ...row, score: 1 - row.score });
    const writes: [string, Counts, (index: number) => unknown][] = [
      ['insert', trial, (i) => calls.insert(single[i])],
      ['upsert', trial, (i) => calls.upsert(changed(single[i]))],
      ['updateBy', trial, (i) => calls.updateBy(single[i].id, 0.6)],
      ['deleteBy', trial, (i) => calls.deleteBy(single[i].id)],
      ['insertMany, 1,000 rows', few, (i) => calls.insertMany(batches[i])],
      ['upsertMany, 1,000 rows', few, (i) => calls.upsertMany(batches[i].map(changed))],
      ['updateMany, 1,000 rows', few, (i) => calls.updateMany(10 + i, 2000)],
      ['deleteMany, 1,000 rows', few, (i) => calls.deleteMany(10 + i)],
    ];
    const measurements: Measurements = {};
    for (const [name, counts, write] of writes)
      measurements[name] = await timeWrite(contender, counts, write);
    return measurements;
  },

  async whole(contender, { rows, seed }) {
    const { calls } = contender;
    const [first, second] = [makeItems(rows, seed), makeItems(rows, seed + 1)];
    const similar = second.map((row, i) => (i % 100 === 0 ? { ...row, score: 1 - row.score } : row));
    await calls.clear();
    return {
      'load all rows': await timeWrite(contender, ONCE, () => calls.load(first)),
      'replaceAll, all changed': await timeWrite(contender, ONCE, () => calls.replaceAll(second)),
      'replaceAll, 1% changed': await timeWrite(contender, ONCE, () => calls.replaceAll(similar)),
      clear: await timeWrite(contender, ONCE, () => calls.clear()),
    };
  },
};

export function settingsOf(sizes: number[]): Omit<Setting, 'seed'>[] {
  return sizes.flatMap((rows) => [...Object.keys(WORKLOADS), 'text'].map((variant) => ({ rows, variant })));
}

/** A variant names a workload, and after a colon may pick outputs by a pattern: `live:facet|count`. */
export function engineOf(
  open: (setting: Setting) => Promise<Contender>,
  openNotes: (setting: Setting) => Promise<NoteSearch>,
  countsFor: (rows: number) => Counts,
  takes: (output: OutputName, setting: Setting) => boolean = () => true,
): Engine {
  return async (given) => {
    const [variant, pattern] = (given.variant ?? 'reads').split(':');
    const setting = { ...given, variant };
    if (variant === 'text') return timeText(await openNotes(setting), countsFor(setting.rows), setting.seed);
    const outputs = (Object.keys(OUTPUTS) as OutputName[]).filter(
      (name) => name.match(pattern) && takes(name, setting),
    );
    return WORKLOADS[variant](await open(setting), { ...setting, ...countsFor(setting.rows), outputs });
  };
}
