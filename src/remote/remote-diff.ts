import type { Diff } from '../query/results.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { Block, keyOfRef, type RowRef } from './block.js';
import { RemoteRows, type Source } from './remote-rows.js';
import type { Version } from './version.js';

/** The sets of a diff that say what changed. One that is left out is empty. */
export type Changes = Partial<Record<'added' | 'removed' | 'updated' | 'previous', Source>>;

/** A diff of a remote table. Each of its sets is in the order of the result that it belongs to. */
export class RemoteDiff implements Diff<AnyRow> {
  readonly added: RemoteRows;
  readonly removed: RemoteRows;
  readonly updated: RemoteRows;
  readonly previous: RemoteRows;
  readonly same: RemoteRows;
  readonly current: RemoteRows;
  readonly reset: boolean;
  readonly #before: Version | undefined;
  readonly #after: Version;

  /** Without a version `before`, every row is added. */
  constructor(before: Version | undefined, after: Version, changes: Changes = {}) {
    const { fields, size } = after;
    const { added = [], removed = [], updated = [], previous = [] } = changes;
    const setOf = (rows: Source): RemoteRows =>
      new RemoteRows(fields, rows instanceof Block ? rows.size : rows.length, rows);
    this.#before = before;
    this.#after = after;
    this.reset = !before;
    this.current = new RemoteRows(fields, size, () => after.whole());
    this.added = before ? setOf(added) : this.current;
    this.removed = setOf(removed);
    this.updated = setOf(updated);
    this.previous = setOf(previous);
    this.same = new RemoteRows(fields, size - this.added.size - this.updated.size, () => {
      const changed = new Set([this.added, this.updated].flatMap((rows) => RemoteRows.keyCellsOf(rows)));
      return after.rows().filter((ref) => !changed.has(keyOfRef(ref)));
    });
  }

  static rowsAfter(diff: RemoteDiff): readonly RowRef[] {
    return diff.#after.rows();
  }

  /** Works out what differs between two versions; `undefined` if a subscriber could not tell them apart. */
  static compare(before: Version | undefined, after: Version): RemoteDiff | undefined {
    if (!before) return new RemoteDiff(before, after);
    const { left, came } = after.since(before) ?? { left: before.rows(), came: after.rows() };

    const unpaired = new Map(left.map((ref) => [keyOfRef(ref), ref]));
    const [added, updated, previous]: RowRef[][] = [[], [], []];
    for (const ref of came) {
      const earlier = unpaired.get(keyOfRef(ref));
      unpaired.delete(keyOfRef(ref));
      if (!earlier) added.push(ref);
      else if (!ref.block.sameRow(ref.index, earlier.block, earlier.index)) {
        updated.push(ref);
        previous.push(earlier);
      }
    }
    const isVisible =
      added.length + updated.length + unpaired.size > 0 ||
      (came.length > 0 && !sameOrder(before.rows(), after.rows()));
    return isVisible
      ? new RemoteDiff(before, after, { added, removed: [...unpaired.values()], updated, previous })
      : undefined;
  }

  /** For `auditDiffs`: the net effect of the run from this diff to `last`. */
  until(last: RemoteDiff): RemoteDiff | undefined {
    return RemoteDiff.compare(this.#before, last.#after);
  }
}

function sameOrder(before: readonly RowRef[], after: readonly RowRef[]): boolean {
  return before.every((ref, position) => keyOfRef(ref) === keyOfRef(after[position]));
}
