import type { Read } from '../query/reads.js';
import type { Fields } from '../schema/fields.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { equal, type Scalar } from '../schema/values.js';
import { UNCHANGED } from '../summaries/scope.js';
import { keyOfRef, type RowRef } from './block.js';
import { isSummary } from './driver.js';
import { FigureCodec, type Figures } from './figures.js';
import { RemoteDiff } from './remote-diff.js';
import { RemoteRows } from './remote-rows.js';

/** Turns what a back end said into a subscription's next value, or else `UNCHANGED`. */
export type Presenter = (said: Figures | RemoteDiff) => unknown;

/** A row that has not changed stays the same object. */
function rowsPresenter(): (diff: RemoteDiff) => AnyRow[] {
  const rows = new Map<Scalar, AnyRow>();
  const rowOf = (ref: RowRef): AnyRow => {
    const key = keyOfRef(ref);
    let row = rows.get(key);
    if (!row) rows.set(key, (row = ref.block.row(ref.index)));
    return row;
  };
  return (diff) => {
    for (const gone of [diff.removed, diff.previous])
      for (const key of RemoteRows.keyCellsOf(gone)) rows.delete(key);
    // Most rows are those of the version before, and need no look-up.
    return RemoteDiff.rowsAfter(diff).map((ref) => (ref.shown ??= rowOf(ref)));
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
