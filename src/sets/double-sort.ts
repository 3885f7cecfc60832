import { extentOf } from './arrays.js';
import { gather, scatter, sortedPositions } from './kernels.js';
import { newInts, workspace } from './pool.js';

/** So many places stay in the processor's cache while items are dealt out to them. */
const MOST_PLACES = 2048;
const SHORT_RUN = 24;
/** Only values of wildly different magnitudes need more rounds than this. */
const MOST_ROUNDS = 6;

const staged = new Float64Array(1024);

function sortByInsertion(order: Int32Array, values: Float64Array, from: number, to: number): void {
  for (let i = from + 1; i < to; i++) {
    const position = order[i];
    const value = values[position];
    let at = i;
    for (; at > from && values[order[at - 1]] > value; at--) order[at] = order[at - 1];
    order[at] = position;
  }
}

/** The least and greatest finite values of a run. */
function extentAt(run: Int32Array, values: Float64Array): number[] {
  let ends: number[] = [];
  for (let from = 0; from < run.length; from += staged.length) {
    const part = run.subarray(from, from + staged.length);
    gather(values, part, staged);
    ends = extentOf(staged, part.length, NaN, ends);
  }
  return ends;
}

/** The finite values take the places from 1 to `last`. The infinities lie on either side, and then comes `NaN`. */
function placesOf(run: Int32Array, values: Float64Array, min: number, max: number, last: number): Int32Array {
  const places = workspace(3, run.length);
  // Halving keeps the spread finite.
  const scale = Math.min(Number.MAX_VALUE, (last - 1) / (max / 2 - min / 2));
  for (let i = 0; i < run.length; i++) {
    const value = values[run[i]];
    if (value >= min && value <= max) places[i] = 1 + (((value * 0.5 - min * 0.5) * scale) | 0);
    else places[i] = value < 0 ? 0 : value > 0 ? last + 1 : last + 2;
  }
  return places;
}

/** Deals a run out to places on a scale from its least value to its greatest, and then sorts each place. */
function sortRun(run: Int32Array, values: Float64Array, round: number): void {
  const [min, max] = extentAt(run, values);
  if (round > 0 && min === max) return;
  if (round === MOST_ROUNDS) return run.set(Array.from(run).sort((a, b) => values[a] - values[b]));
  const last = Math.min(MOST_PLACES, run.length);
  const ends = newInts(last + 4);
  const items = workspace(2, run.length);
  items.set(run);
  scatter(items, sortedPositions(placesOf(run, values, min, max, last), ends), run);
  for (let place = 1; place <= last; place++) {
    const from = ends[place - 1];
    if (ends[place] - from > SHORT_RUN) sortRun(run.subarray(from, ends[place]), values, round + 1);
    else sortByInsertion(run, values, from, ends[place]);
  }
}

/** The positions of the first `length` values in ascending order of value, with ties by position and `NaN` last. */
export function orderOfDoubles(values: Float64Array, length: number): Int32Array {
  const order = newInts(length);
  for (let position = 0; position < length; position++) order[position] = position;
  sortRun(order, values, 0);
  return order;
}
