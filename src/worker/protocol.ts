import type { Write } from '../query/backend.js';
import type { Plan, SortKey } from '../query/plan.js';
import type { Read, SummaryRead } from '../query/reads.js';
import type { Explanation } from '../query/results.js';
import type { Figures } from '../remote/figures.js';
import { type ErrorCode, messageOf, SluiceError } from '../schema/errors.js';
import type { Scalar } from '../schema/values.js';
import type { PackedRows } from './packed-rows.js';
import type { ColumnDescription } from './schema-mirror.js';

/** What the two threads say on the worker's own channel, to set up a private one. Either may be ready first. */
export interface Greeting {
  readonly sluice: 'hello' | 'ready' | 'connect';
  readonly port?: MessagePort;
}

/** Posted on the private channel when the worker has news that no round asked for. */
export const CHANGED = 'changed';

export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

/** Errors cross as data, as a thrown one would lose its class and code. */
export type Reply<T> = { readonly value: T } | { readonly failure: Failure };

export function failureOf(error: unknown): Failure {
  return { code: error instanceof SluiceError ? error.code : 'BACKEND_FAILED', message: messageOf(error) };
}

export function errorOf({ code, message }: Failure): SluiceError {
  return new SluiceError(code, message);
}

export function uncopyable(cause: unknown): SluiceError {
  const message = `A value cannot be copied between threads. Use plain data. ${messageOf(cause)}`;
  return new SluiceError('INVALID_VALUE', message, { cause });
}

/** What changed in a result of rows. A set that is left out is empty. */
export interface Frame {
  readonly size: number;
  readonly order: readonly SortKey[];
  readonly added?: PackedRows;
  readonly removed?: PackedRows;
  readonly updated?: PackedRows;
  readonly previous?: PackedRows;
  /** Rows that read the same but may sort elsewhere, as they were and as they are. */
  readonly movedFrom?: PackedRows;
  readonly movedTo?: PackedRows;
  /** All the rows, where the receiver is to start a new chain of deltas. */
  readonly current?: PackedRows;
}

export interface RoundRequest {
  readonly inputs: (readonly [id: number, value: unknown])[];
  readonly open: { readonly id: number; readonly plan: Plan; readonly read: Read }[];
  readonly close: readonly number[];
}

export type Report = { readonly id: number } & (
  | { readonly figures: Figures }
  | { readonly frame: Frame }
  | { readonly failure: Failure }
  | { readonly isComplete: true }
);

/** What a worker does for one connection. Plans and reads are in the form that `plan-codec` gives them. */
export interface Calls {
  /** `lock` names a Web Lock that the worker holds for as long as it lives. */
  describe(): { columns: ColumnDescription[]; lock: string | undefined };
  rows(plan: Plan): PackedRows;
  summarise(plan: Plan, read: SummaryRead): Figures;
  find(column: string | undefined, cell: Scalar): PackedRows;
  write(write: Write): unknown;
  explain(plan: Plan): Explanation;
  round(request: RoundRequest): Report[];
  close(): void;
}
