import type { Read } from '../query/reads.js';
import type { Fields } from '../schema/fields.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { equal, type Scalar } from '../schema/values.js';
import { UNCHANGED } from '../summaries/scope.js';
import { isSummary } from './driver.js';
import { FigureCodec, type Figures } from './figures.js';
import type { RemoteDiff } from './remote-diff.js';
import { RemoteRows } from './remote-rows.js';

/** Turns what a back end said into a subscription's next value, or else `UNCHANGED`. */
export type Presenter = (said: Figures | RemoteDiff) => unknown;

/** A row that has not changed stays the same object. */
function rowsPresenter(): (diff: RemoteDiff) => AnyRow[] {
  const rows = new Map<Scalar, AnyRow>();
  return ({ removed, previous, current }) => {
    for (const gone of [removed, previous])
      RemoteRows.map(gone, (block, index) => rows.delete(block.keyCell(index)));
    return RemoteRows.map(current, (block, index) => {
      const key = block.keyCell(index);
      return rows.get(key) ?? rows.set(key, block.row(index)).get(key)!;
    });
  };
}

export function presenterOf(fields: Fields, read: Read): Presenter {
  if (read.kind === 'changes') return (diff) => diff;
  let last: unknown = UNCHANGED;
  if (isSummary(read)) {
    const codec = new FigureCodec(fields, read);
    return (figures) => (equal(figures, last) ? UNCHANGED : codec.decode((last = figures as Figures)));
  }
  const rowsAfter = rowsPresenter();
  return (diff) => {
    const rows = rowsAfter(diff as RemoteDiff);
    const shown = read.kind === 'first' ? rows.slice(0, 1) : rows;
    if (equal(shown, last)) return UNCHANGED;
    // Subscribers often sort or reverse the array that they are given.
    last = shown.slice();
    return read.kind === 'first' ? shown[0] : shown;
  };
}
