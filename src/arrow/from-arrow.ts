import type { Table as ArrowTable } from '@uwdata/flechette';
import type { Table } from '../query/table.js';
import { fail, show } from '../schema/errors.js';
import { Fields } from '../schema/fields.js';
import type { Column, Schema } from '../schema/types.js';
import { type Filler, loadTable } from '../table/load.js';
import { corrupt } from './bytes.js';
import type { Chunk } from './check-buffers.js';
import { bytesOf, decode, reading } from './decode.js';
import { type Description, FORMAT_VERSION, KEYS, restore } from './description.js';
import { ColumnSource } from './read-column.js';
import { checkSeal } from './seal.js';
import { lineageOf } from './serials.js';

function checkVersion(version: string | undefined): void {
  if (version === undefined || version === String(FORMAT_VERSION)) return;
  fail(
    'UNSUPPORTED_VERSION',
    `The snapshot has format ${show(version)}, and this release reads up to ${FORMAT_VERSION}. Upgrade rx-sluice.`,
  );
}

function columnsOf(arrow: ArrowTable, given: Fields | undefined): [Schema, Map<string, Filler>] {
  const columns = new Map<string, Column>();
  const fillers = new Map<string, Filler>();
  arrow.schema.fields.forEach((field, index) => {
    const description = JSON.parse(field.metadata?.get(KEYS.column) ?? 'null') as Description | null;
    const name = description?.name ?? field.name ?? '';
    if (columns.has(name)) fail('INVALID_FILE', `The file has two columns named ${show(name)}. Rename one.`);
    const source = new ColumnSource(
      field.type,
      arrow.children[index].data as unknown as Chunk[],
      description ?? undefined,
    );
    const column = description
      ? restore(name, description, given?.find(name)?.column)
      : given
        ? (given.find(name) ?? given.refuse(name, ' in the file')).column
        : source.infer(field.nullable);
    columns.set(name, column);
    // A derived column is computed, as on insert, unless a snapshot holds what was computed before.
    if (!column.options.from || description?.needs?.includes('from')) fillers.set(name, source.fill);
  });
  for (const { name, column } of given?.all ?? []) if (!columns.has(name)) columns.set(name, column);
  return [Object.fromEntries(columns), fillers];
}

/**
 * The table in a snapshot from `toArrow`, or in any Arrow IPC file or stream. A snapshot needs a `schema` only for
 * its columns that hold functions.
 *
 * @example
 * const users = fromArrow(await readFile('users.arrow'));
 */
export function fromArrow<const S extends Schema = Schema>(
  data: Uint8Array | ArrayBuffer,
  schema?: S,
): Table<S> {
  const bytes = bytesOf(data);
  const given = schema === undefined ? undefined : new Fields(schema);
  return reading(() => {
    const isSealed = checkSeal(bytes);
    const arrow = decode(bytes);
    const { metadata } = arrow.schema;
    checkVersion(metadata?.get(KEYS.version));
    // A tool that rewrites a snapshot drops the seal, but keeps metadata that no longer fits the rows.
    const rows = isSealed ? Number(metadata!.get(KEYS.rows)) : arrow.numRows;
    if (arrow.numCols > 0 && rows !== arrow.numRows) corrupt(`it has ${arrow.numRows} of its ${rows} rows`);
    const serials = isSealed ? metadata!.get(KEYS.serials) : undefined;
    const lineage = serials ? lineageOf(JSON.parse(serials) as number[], rows) : undefined;
    const [columns, fillers] = columnsOf(arrow, given);
    return loadTable(columns, rows, fillers, lineage) as unknown as Table<S>;
  });
}
