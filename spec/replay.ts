import assert from 'node:assert/strict';
import type { Diff, RowSet } from 'rx-sluice';
import { assertSame, same } from './same.js';

function entriesOf<Row>(set: RowSet<Row>): [unknown, Row][] {
  const [keys, rows] = [[...set.keys()], set.toArray()];
  assertSame([keys.length, rows.length], [set.size, set.size], 'A row set has as many rows as its size');
  return keys.map((key, i) => [key, rows[i]]);
}

/** Rebuilds a result from its diffs, and rejects a diff that does not follow from those before it. */
export class Replay<Row = any> {
  /** By key, in the order of the result. */
  rows = new Map<unknown, Row>();

  apply(diff: Diff<Row, any>): this {
    const rows = new Map(diff.reset ? [] : this.rows);
    const take = (name: 'removed' | 'previous' | 'same') =>
      entriesOf(diff[name]).map(([key, row]) => {
        assert(rows.has(key), `Row ${String(key)} is in ${name}, but was absent`);
        assertSame(row, rows.get(key));
        rows.delete(key);
        return [key, row] as const;
      });
    const added = entriesOf(diff.added);
    for (const [key] of added) assert(!rows.has(key), `Row ${String(key)} is added, but was present`);
    take('removed');
    const previous = take('previous');
    const kept = take('same');
    assertSame([...rows.keys()], [], 'Every earlier row is removed, updated or the same');

    const updated = entriesOf(diff.updated);
    assertSame([...diff.updated.keys()], [...diff.previous.keys()]);
    assert(!updated.some(([, row], i) => same(row, previous[i][1])), 'An updated row has new values');

    const rebuilt = new Map([...kept, ...updated, ...added]);
    this.rows = new Map(entriesOf(diff.current));
    assert.equal(diff.current.size, kept.length + updated.length + added.length);
    assertSame(
      [...this.rows.values()],
      [...this.rows.keys()].map((key) => rebuilt.get(key)),
    );
    return this;
  }
}
