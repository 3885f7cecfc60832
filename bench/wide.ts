import { fromRows } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import { compare, type Engine } from './support/harness.js';
import { type Measurement, type Measurements, timeSteps } from './support/measure.js';
import { seeded } from './support/random.js';
import { LIVE, type Output } from './wide/live.js';
import { ONCE, type Question } from './wide/once.js';
import { type Item, makeItems, schema } from './wide/rows.js';

/** A live output: each function makes one change and gives the result after it. */
interface Watched {
  drag(low: number): number;
  update(index: number, score: number): number;
  stop(): void;
}

type Contender = (items: Item[]) => {
  ask(question: Question, x: number): number;
  watch(output: Output): Watched;
};

const WIDTH = 0.3;

const sluice: Contender = (rows) => {
  const items = fromRows(schema, rows);
  return {
    ask: (question, x) => question.sluice(items, x),
    watch(output) {
      const slider = new BehaviorSubject([0, WIDTH]);
      let latest = 0;
      const subscription = output
        .sluice(items.range('score', slider), items)
        .subscribe((result) => (latest = result));
      return {
        drag: (low) => (slider.next([low, low + WIDTH]), latest),
        update: (index, score) => (items.updateBy('id', rows[index].id, { score }), latest),
        stop: () => subscription.unsubscribe(),
      };
    },
  };
};

const array: Contender = (rows) => {
  // The table checks its unique columns on loading, so the array gets the two maps that would.
  const byId = new Map(rows.map((item) => [item.id, item]));
  if (new Set(rows.map(({ email }) => email)).size !== byId.size) throw new Error('Duplicate rows.');
  return {
    ask: (question, x) => question.array(rows, x),
    watch(output) {
      let from = 0;
      const recompute = (): number =>
        output.array(
          rows.filter(({ score }) => score >= from && score <= from + WIDTH),
          rows,
        );
      return {
        drag: (low) => ((from = low), recompute()),
        update: (index, score) => ((byId.get(rows[index].id)!.score = score), recompute()),
        stop() {},
      };
    },
  };
};

function engine(contender: Contender): Engine {
  return async ({ rows, seed }) => {
    const items = makeItems(rows, seed);
    const random = seeded(seed);
    const calls = Math.min(2000, Math.max(4, Math.round(4e6 / rows)));
    // Small tables warm the compiler up first, or that would be all that is measured.
    const time = (step: (index: number) => number): Measurement => (
      timeSteps(calls > 100 ? calls : 0, step),
      timeSteps(calls, step)
    );
    let opened!: ReturnType<Contender>;
    const measurements: Measurements = { load: timeSteps(1, () => ((opened = contender(items)), 0)) };
    for (const [name, question] of Object.entries(ONCE))
      measurements[name] = time(() => opened.ask(question, random()));
    for (const [name, output] of Object.entries(LIVE)) {
      const watched = opened.watch(output);
      measurements[`live ${name}: drag`] = time((step) => watched.drag((1 + (step % 200)) / 400));
      measurements[`live ${name}: update`] = time(() =>
        watched.update(Math.floor(random() * rows), random()),
      );
      watched.stop();
    }
    return measurements;
  };
}

await compare('Awkward data', { Sluice: engine(sluice), array: engine(array) }, [
  { rows: 1000 },
  { rows: 100_000 },
  { rows: 3_000_000 },
]);
