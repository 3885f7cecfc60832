import type { StoredRecord } from './types.js';

/** How many characters of JSON are remembered, and what each record costs beside its own. */
const ROOM = 4_000_000;
const OVERHEAD = 100;

/**
 * Parses linked records. The same ones come up in read after read, and copying the last result is several times
 * faster than parsing. It is used only for the very text that was just read, so it cannot be stale.
 */
export class Parser {
  private readonly known = new Map<string, { readonly text: string; readonly record: StoredRecord }>();
  private used = 0;

  parse(key: string, text: string): StoredRecord {
    const known = this.known.get(key);
    if (known?.text === text) return copy(known.record);
    const record = JSON.parse(text) as StoredRecord;
    this.used += text.length + OVERHEAD;
    if (this.used > ROOM) {
      // Waiting before the next fill spares a working set that does not fit most of the cost of filling.
      if (this.used > 10 * ROOM) this.forget();
      return record;
    }
    // `text` may be a slice that keeps a much longer string alive.
    this.known.set(key, { text: JSON.stringify(record), record });
    return copy(record);
  }

  private forget(): void {
    this.known.clear();
    this.used = 0;
  }
}

/** `structuredClone` is slower than parsing. */
function copy(record: StoredRecord): StoredRecord {
  const result = { ...record };
  for (const field of Object.keys(result)) {
    if (typeof result[field] === 'object') result[field] = copyNested(result[field]);
  }
  return result;
}

function copyNested(value: object | null): unknown {
  if (!Array.isArray(value)) return value && copy(value);
  const items: unknown[] = value.slice();
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (typeof item === 'object') items[i] = copyNested(item);
  }
  return items;
}
