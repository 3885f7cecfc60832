import { fromRows } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import { flightSchema } from './dashboard/sluice.js';
import { type Brush, brushAt, type Flight, outlineOf } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { compare, type Engine } from './support/harness.js';
import { timeSteps } from './support/measure.js';

/** Returns a function that moves a slider and gives the sum of the added keys less that of the removed. */
type Slider = (flights: Flight[]) => (brush: Brush) => number;

const sluice: Slider = (rows) => {
  const slider = new BehaviorSubject<Brush>([0, 0]);
  let balance = 0;
  fromRows(flightSchema, rows)
    .range('minute', slider)
    .changes$()
    .subscribe(({ added, removed }) => {
      for (const id of added.keys()) balance += id;
      for (const id of removed.keys()) balance -= id;
    });
  return (brush) => {
    balance = 0;
    slider.next(brush);
    return balance;
  };
};

const loop: Slider = (flights) => {
  let before = new Set<number>();
  return ([low, high]) => {
    const after = new Set<number>();
    let balance = 0;
    for (const { id, minute } of flights) {
      if (minute < low || minute > high) continue;
      after.add(id);
      if (!before.has(id)) balance += id;
    }
    for (const id of before) if (!after.has(id)) balance -= id;
    before = after;
    return balance;
  };
};

function engine(slider: Slider): Engine {
  return async (setting) => {
    const flights = await loadFlights(setting.rows, setting);
    const outline = outlineOf(flights);
    const move = slider(flights);
    const moveTo = (step: number): number =>
      move(brushAt(outline, 'minute', 0.25 + step / 400, 0.5 + step / 400));
    moveTo(0);
    return { 'Slider to keys of added and removed rows': timeSteps(100, (step) => moveTo(step + 1)) };
  };
}

await compare('Row diffs', { Sluice: engine(sluice), 'loop and Set': engine(loop) }, [
  { rows: 100_000 },
  { rows: 1_000_000 },
  { rows: 1_000_000, variant: 'shuffled' },
]);
