import type { Row, Write } from '../descriptions.js';

/** Without a key column, a new row's key is `undefined` until a test learns it from the table. */
export interface Entry {
  key: number | undefined;
  row: Row;
}

/** A write that must fail, with one of these codes. */
export class Refusal extends Error {
  readonly codes: string[];

  constructor(codes: string[]) {
    super(codes.join(' or '));
    this.codes = codes;
  }
}

/** The ways in which the arbitraries spoil a row or a patch. */
function faultsOf(row: Row): string[] {
  const isInvalid = row.wide === null || typeof row.wide === 'string';
  return [...(isInvalid ? ['INVALID_VALUE'] : []), ...('unheardOf' in row ? ['UNKNOWN_COLUMN'] : [])];
}

function hasRepeats(values: unknown[]): boolean {
  const present = values.filter((value) => value !== null);
  return new Set(present).size < present.length;
}

function applied(before: Entry[], write: Write, isKeyed: boolean, targets: Set<Entry>, rows: Row[]): Entry[] {
  const added = rows.map((row) => ({ key: isKeyed ? row.id : undefined, row }));
  if ('patch' in write) {
    const changes = Object.fromEntries(
      Object.entries(write.patch).filter(([, value]) => value !== undefined),
    );
    return before.map((entry) =>
      targets.has(entry) ? { key: entry.key, row: { ...entry.row, ...changes } } : entry,
    );
  }
  if (write.op === 'clear' || write.op === 'replaceAll') return added;
  if (!write.op.startsWith('upsert')) return [...before.filter((entry) => !targets.has(entry)), ...added];
  return [...new Map([...before, ...added].map((entry) => [entry.key, entry])).values()];
}

/** The table after a write. `found` are the rows of its query, if it has one. */
export function written(
  before: Entry[],
  write: Write,
  isKeyed: boolean,
  found?: Entry[],
): { entries: Entry[]; affected: number | undefined } {
  const rows = 'row' in write ? [write.row] : 'rows' in write ? write.rows : [];
  const targets = 'column' in write ? before.filter(({ row }) => row[write.column] === write.value) : found;
  const entries = applied(before, write, isKeyed, new Set(targets), rows);

  const faults = ('patch' in write ? [write.patch] : rows).flatMap(faultsOf);
  if (!isKeyed && write.op.startsWith('upsert')) faults.push('NOT_UNIQUE');
  if (isKeyed && entries.some(({ key, row }) => key !== row.id)) faults.push('INVALID_VALUE');
  const unique = [
    rows.map(({ id }) => id),
    ...['id', 'email'].map((name) => entries.map(({ row }) => row[name])),
  ];
  if (unique.some(hasRepeats)) faults.push('DUPLICATE_KEY');
  if (faults.length > 0) throw new Refusal(faults);
  return { entries, affected: targets?.length };
}
