import { Column, Table as ArrowTable, tableToIPC } from '@uwdata/flechette';
import type { Catalog } from '../indexes/catalog.js';
import { slotsOfPlan } from '../match/compile.js';
import { resolve } from '../query/plan.js';
import { Selection } from '../query/selection.js';
import { withCurrentValues } from '../reactive/param.js';
import { fail } from '../schema/errors.js';
import { exactJson } from '../schema/exact-json.js';
import type { Field } from '../schema/field.js';
import type { Schema } from '../schema/types.js';
import type { Slots } from '../sets/bits.js';
import { mapSlots } from '../storage/projection.js';
import type { Store } from '../storage/store.js';
import { fromRows } from '../table/create.js';
import { LocalBackend } from '../table/local-backend.js';
import { describe, FORMAT_VERSION, KEYS } from './description.js';
import { sealed } from './seal.js';
import { serialRuns } from './serials.js';
import { fitsUtf8, writeColumn } from './write-column.js';

function arrowColumns({ store, unique }: Catalog, fields: readonly Field[], slots: Slots) {
  return fields.map((field) => {
    const { name, nullable } = field;
    const { batch, json } = writeColumn(field, store.column(field), slots);
    const description = {
      ...describe(field, unique.has(field)),
      json,
      name: fitsUtf8(name) ? undefined : name,
    };
    const metadata = new Map([[KEYS.column, exactJson(description)]]);
    return { field: { name, nullable, type: batch.type, metadata }, column: new Column([batch]) };
  });
}

/** The properties that the objects of an `indexRows` table have beyond its schema, as inferred columns. */
function extraColumns({ objects, fields }: Store, slots: Slots) {
  const extras = mapSlots(slots, (slot) =>
    Object.fromEntries(Object.entries(objects![slot]).filter(([name]) => !fields.find(name))),
  );
  const { catalog } = Selection.planOf(fromRows(extras)).backend as LocalBackend;
  return arrowColumns(catalog, catalog.store.fields.all, catalog.store.liveSlots());
}

/**
 * A snapshot of a table, or of a query's current rows, as an Arrow IPC file.
 *
 * @example
 * await writeFile('users.arrow', toArrow(users));
 */
export function toArrow<S extends Schema, R, Out>(source: Selection<S, R, Out>): Uint8Array<ArrayBuffer> {
  const plan = withCurrentValues((read) => resolve(Selection.planOf(source), read));
  const { backend, select } = plan;
  if (!(backend instanceof LocalBackend)) {
    fail(
      'UNSUPPORTED',
      'toArrow takes a local table. Copy a remote one first: fromRows(schema, await q.toArray()).',
    );
  }
  // Any read refuses a disposed table.
  backend.read({ ...plan, terms: [], order: [] }, { kind: 'count' });
  const { catalog, fields } = backend;
  const { store } = catalog;
  const slots = slotsOfPlan(plan);
  const columns = [
    ...arrowColumns(catalog, select ? fields.list(select) : fields.all, slots),
    ...(store.objects && !select ? extraColumns(store, slots) : []),
  ];

  const metadata = new Map<string, string>([
    [KEYS.version, String(FORMAT_VERSION)],
    [KEYS.rows, String(slots.length)],
  ]);
  const runs = fields.key ? undefined : serialRuns(store, slots);
  if (runs) metadata.set(KEYS.serials, JSON.stringify(runs));
  const arrow = new ArrowTable(
    { fields: columns.map(({ field }) => field), metadata },
    columns.map(({ column }) => column),
  );
  return sealed(tableToIPC(arrow, { format: 'file' })!);
}
