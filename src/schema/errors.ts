export type ErrorCode =
  | 'AMBIGUOUS_DATA'
  | 'ASYNC_CALLBACK'
  | 'BACKEND_FAILED'
  | 'CORRUPT_SNAPSHOT'
  | 'DISPOSED'
  | 'DUPLICATE_KEY'
  | 'FEEDBACK_LOOP'
  | 'INPUT_EMPTY'
  | 'INPUT_PENDING'
  | 'INVALID_FILE'
  | 'INVALID_QUERY'
  | 'INVALID_SCHEMA'
  | 'INVALID_VALUE'
  | 'LIMIT_EXCEEDED'
  | 'NOT_SERIALIZABLE'
  | 'NOT_UNIQUE'
  | 'PREDICATE_OFF'
  | 'READ_ONLY'
  | 'TABLE_MISMATCH'
  | 'UNKNOWN_COLUMN'
  | 'UNKNOWN_OPERATOR'
  | 'UNSUPPORTED'
  | 'UNSUPPORTED_VERSION'
  | 'WRONG_COLUMN_TYPE';

/** Every error that Sluice raises. `code` is stable; the message is for people. */
export class SluiceError extends Error {
  override readonly name = 'SluiceError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const MISSING_ADVICE = 'To find missing values, use { missing: true }';

export function fail(code: ErrorCode, message: string, options?: ErrorOptions): never {
  throw new SluiceError(code, message, options);
}

/** A short rendering of any value, for messages. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if (depth > 1) return '…';
  const isList = Array.isArray(value);
  const parts = isList
    ? value.slice(0, 7).map((item) => show(item, depth + 1))
    : Object.entries(value)
        .slice(0, 7)
        .map(([name, item]) => `${name.slice(0, 80)}: ${show(item, depth + 1)}`);
  if (parts.length === 7) parts[6] = '…';
  return isList ? `[${parts.join(', ')}]` : `{ ${parts.join(', ')} }`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : show(error);
}
