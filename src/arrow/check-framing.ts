import { fail } from '../schema/errors.js';
import { corrupt, TRAILER_SIZE, viewOf } from './seal.js';

// Flechette believes every length that it reads: it returns a short table for a cut file, and allocates whatever a
// damaged one asks for. This walks the same metadata first. The slot numbers are those of Arrow's .fbs files.

const MAGIC = 'ARROW1';
const [SCHEMA, DICTIONARY_BATCH, RECORD_BATCH] = [1, 2, 3];
const UNION = 14;
const MOST_NESTING = 64;
/** How many values a byte of a compressed dictionary may stand for. */
const MOST_VALUES_PER_BYTE = 1024;

/** Reads FlatBuffers tables by position. Reading out of bounds throws a `RangeError`. */
class Metadata {
  private readonly view: DataView;
  /** Offsets may share a target, so the work is bounded apart from the size. */
  private budget: number;

  constructor(bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.budget = bytes.length * 64;
  }

  follow(at: number): number {
    return at + this.view.getInt32(at, true);
  }

  /** The position of a table's field, or 0 if it is left out. */
  field(table: number, slot: number): number {
    const { view } = this;
    const layout = table - view.getInt32(table, true);
    const entry = 4 + 2 * slot;
    const offset = entry < view.getInt16(layout, true) ? view.getInt16(layout + entry, true) : 0;
    return offset && table + offset;
  }

  byte(table: number, slot: number): number {
    const at = this.field(table, slot);
    return at && this.view.getUint8(at);
  }

  /** A 64-bit count or offset, which is at most `most`. */
  count(at: number, most: number): number {
    const count = at && Number(this.view.getBigUint64(at, true));
    return count <= most ? count : corrupt('it is cut short, or a length in it is damaged');
  }

  /** The positions of a vector's items. */
  items(table: number, slot: number, size: number): number[] {
    const at = this.field(table, slot);
    if (!at) return [];
    const first = this.follow(at) + 4;
    const length = this.view.getUint32(first - 4, true);
    this.budget -= length * size;
    if (first + length * size > this.view.byteLength || this.budget < 0) corrupt('its metadata is damaged');
    return Array.from({ length }, (_, i) => first + i * size);
  }

  tables(table: number, slot: number): number[] {
    return this.items(table, slot, 4).map((at) => this.follow(at));
  }
}

function checkField(metadata: Metadata, field: number, depth: number): void {
  if (depth > MOST_NESTING) corrupt('its types nest too deeply');
  if (metadata.byte(field, 2) === UNION) metadata.items(metadata.follow(metadata.field(field, 3)), 1, 4);
  for (const child of metadata.tables(field, 5)) checkField(metadata, child, depth + 1);
  metadata.tables(field, 6);
}

function checkSchema(metadata: Metadata, schema: number): void {
  if (metadata.byte(schema, 0) !== 0) fail('UNSUPPORTED', 'Big-endian Arrow data is not supported.');
  for (const field of metadata.tables(schema, 1)) checkField(metadata, field, 0);
  metadata.tables(schema, 2);
}

function checkBatch(metadata: Metadata, batch: number, bodySize: number, isDictionary: boolean): void {
  const nodes = metadata.items(batch, 1, 16);
  const buffers = metadata.items(batch, 2, 16);
  for (const at of buffers) metadata.count(at + 8, bodySize - metadata.count(at, bodySize));
  for (const at of metadata.items(batch, 4, 8)) metadata.count(at, buffers.length);
  if (!isDictionary) return;
  // Flechette reads a dictionary's values at once, before their buffers can be checked.
  if (nodes.length > 1) fail('UNSUPPORTED', 'Arrow dictionaries of lists or structs are not supported.');
  metadata.count(nodes[0], (bodySize + 1) * (metadata.field(batch, 3) ? MOST_VALUES_PER_BYTE : 8));
}

/** Returns where the message ends, and whether it is the end-of-stream marker. */
function checkMessage(bytes: Uint8Array, start: number): { end: number; isLast: boolean } {
  const view = viewOf(bytes);
  const head = start + (view.getInt32(start, true) === -1 ? 8 : 4);
  const body = head + view.getUint32(head - 4, true);
  if (body === head) return { end: body, isLast: true };
  if (body > bytes.length) corrupt(start === 0 ? 'it is cut short, or in another format' : 'it is cut short');

  const metadata = new Metadata(bytes.subarray(head, body));
  const message = metadata.follow(0);
  const kind = metadata.byte(message, 1);
  const header = metadata.follow(metadata.field(message, 2) || corrupt('a message is empty'));
  const bodySize = metadata.count(metadata.field(message, 3), bytes.length - body);
  metadata.tables(message, 4);
  if (kind === SCHEMA) checkSchema(metadata, header);
  else if (kind === RECORD_BATCH) checkBatch(metadata, header, bodySize, false);
  else if (kind !== DICTIONARY_BATCH) corrupt('a message is of an unknown kind');
  else checkBatch(metadata, metadata.follow(metadata.field(header, 1)), bodySize, true);
  return { end: body + bodySize, isLast: false };
}

function checkFile(bytes: Uint8Array): void {
  if (!hasMagic(bytes.subarray(-MAGIC.length))) corrupt('it is cut short');
  const trailer = bytes.length - TRAILER_SIZE;
  const start = trailer - viewOf(bytes).getUint32(trailer, true);
  if (start < MAGIC.length) corrupt('its footer is damaged');
  const metadata = new Metadata(bytes.subarray(start, trailer));
  const footer = metadata.follow(0);
  checkSchema(metadata, metadata.follow(metadata.field(footer, 1)));
  metadata.tables(footer, 4);
  const blocks = [...metadata.items(footer, 2, 24), ...metadata.items(footer, 3, 24)];
  let end = 0;
  for (const offset of blocks.map((at) => metadata.count(at, start)).sort((a, b) => a - b)) {
    if (offset < end) corrupt('its batches overlap');
    ({ end } = checkMessage(bytes, offset));
  }
  // Only the end-of-stream marker and padding may lie between the last batch and the footer.
  if (blocks.length > 0 && start - end > 8 && !checkMessage(bytes, end).isLast)
    corrupt('its footer omits a batch');
}

function checkStream(bytes: Uint8Array): void {
  let message = { end: 0, isLast: false };
  while (!message.isLast) {
    if (message.end + 4 > bytes.length) corrupt('it is cut short, for it lacks the end-of-stream marker');
    message = checkMessage(bytes, message.end);
  }
  if (message.end <= 8) corrupt('it has no schema');
  if (bytes.subarray(message.end).some((byte) => byte !== 0)) corrupt('more follows the end of the stream');
}

function hasMagic(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC;
}

/** Refuses an Arrow file or stream that is cut short, or whose metadata points outside it. */
export function checkFraming(bytes: Uint8Array): void {
  if (hasMagic(bytes)) checkFile(bytes);
  else checkStream(bytes);
}
