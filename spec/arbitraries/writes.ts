import fc from 'fast-check';
import type { Row, Selection, Write } from '../descriptions.js';
import { patchFor, rarely, rowFor, sampleRows, valuesFor } from './rows.js';

const FAULTS: Row[] = [{ wide: 'tbd' }, { wide: null }, { unheardOf: 1 }];

/** Writes to tables of about `size` rows. Some repeat a unique value, and a few have a row that is invalid. */
export function writesFor(
  size: number,
  targets: fc.Arbitrary<Selection>,
  tables: number,
): fc.Arbitrary<Write> {
  const fault = rarely(fc.constant({}), fc.constantFrom(...FAULTS), 25);
  const spoilt = (rows: fc.Arbitrary<Row>) =>
    fc.tuple(rows, fault).map(([row, wrong]) => ({ ...row, ...wrong }));
  const row = spoilt(rowFor(size));
  const patch = spoilt(patchFor(size));
  const bulk = fc
    .tuple(
      fc.nat(size + 8),
      fc.nat(999),
      fc.constantFrom(0, 0, size >> 1, 2 * size + 9, 4 * size + 50),
      fault,
    )
    .map(([count, seed, firstId, wrong]) =>
      sampleRows(count, seed, size, firstId).map((fresh, i) =>
        i === count - 1 ? { ...fresh, ...wrong } : fresh,
      ),
    );
  const lookup = fc
    .constantFrom('id', 'id', 'email')
    .chain((column) => valuesFor(size)[column].map((value) => ({ column, value })));
  const weighted = (weight: number, arbitrary: fc.Arbitrary<object>) => ({ weight, arbitrary });

  const write = fc.oneof(
    weighted(10, fc.record({ op: fc.constantFrom('insert', 'upsert', 'upsert'), row })),
    weighted(
      3,
      fc.record({ op: fc.constantFrom('insertMany', 'upsertMany'), rows: fc.array(row, { maxLength: 4 }) }),
    ),
    weighted(
      4,
      fc.record({ op: fc.constantFrom('insertMany', 'upsertMany', 'upsertMany', 'replaceAll'), rows: bulk }),
    ),
    weighted(
      10,
      fc.tuple(lookup, patch).map(([by, changes]) => ({ op: 'updateBy', ...by, patch: changes })),
    ),
    weighted(
      6,
      lookup.map((by) => ({ op: 'deleteBy', ...by })),
    ),
    weighted(
      4,
      fc
        .tuple(targets, patch)
        .map(([target, changes]) => ({ op: 'update', target, patch: changes, table: target.table })),
    ),
    weighted(
      2,
      targets.map((target) => ({ op: 'delete', target, table: target.table })),
    ),
  );
  return fc
    .tuple(rarely(fc.constant(0), fc.nat(tables - 1), 2), rarely(write, fc.constant({ op: 'clear' }), 80))
    .map(([table, chosen]) => ({ table, ...chosen }) as Write);
}
