import { fail } from '../schema/errors.js';
import { corrupt, viewOf } from './bytes.js';
import { Metadata } from './metadata.js';

// The slot numbers are those of Arrow's Schema.fbs and Message.fbs.

export const CONTINUATION = -1;
const [SCHEMA, DICTIONARY_BATCH, RECORD_BATCH] = [1, 2, 3];
const UNION = 14;
const MOST_NESTING = 64;
/** How many values a byte of a compressed dictionary may stand for. */
const MOST_VALUES_PER_BYTE = 1024;

export interface Message {
  readonly kind: 'schema' | 'dictionary' | 'records' | 'end';
  readonly start: number;
  readonly end: number;
  /** The columns, nested ones included, that a schema has or a batch fills. */
  readonly nodes: number;
}

function checkFields(metadata: Metadata, fields: readonly number[], depth: number): number {
  if (depth > MOST_NESTING) corrupt('its types nest too deeply');
  let nodes = 0;
  for (const field of fields) {
    if (metadata.byte(field, 2) === UNION) metadata.items(metadata.follow(metadata.field(field, 3)), 1, 4);
    metadata.tables(field, 6);
    nodes += 1 + checkFields(metadata, metadata.tables(field, 5), depth + 1);
  }
  return nodes;
}

/** Returns the number of nodes. */
export function checkSchema(metadata: Metadata, schema: number): number {
  if (metadata.byte(schema, 0) !== 0) fail('UNSUPPORTED', 'Big-endian Arrow data is not supported.');
  metadata.tables(schema, 2);
  return checkFields(metadata, metadata.tables(schema, 1), 0);
}

/** Returns the positions of the nodes. */
function checkBatch(metadata: Metadata, batch: number, bodySize: number): number[] {
  const buffers = metadata.items(batch, 2, 16);
  for (const at of buffers) metadata.count(at + 8, bodySize - metadata.count(at, bodySize));
  for (const at of metadata.items(batch, 4, 8)) metadata.count(at, buffers.length);
  return metadata.items(batch, 1, 16);
}

/** Flechette reads a dictionary's values at once, before their buffers can be checked. */
function checkDictionary(metadata: Metadata, batch: number, bodySize: number): void {
  const nodes = checkBatch(metadata, batch, bodySize);
  if (nodes.length > 1) fail('UNSUPPORTED', 'Arrow dictionaries of lists or structs are not supported.');
  metadata.count(nodes[0], (bodySize + 1) * (metadata.field(batch, 3) ? MOST_VALUES_PER_BYTE : 8));
}

/** Refuses the message at `start` if any length in it reaches past its bytes. */
export function checkMessage(bytes: Uint8Array, start: number): Message {
  const view = viewOf(bytes);
  const head = start + (view.getInt32(start, true) === CONTINUATION ? 8 : 4);
  const body = head + view.getUint32(head - 4, true);
  if (body === head) return { kind: 'end', start, end: body, nodes: 0 };
  if (body > bytes.length) corrupt(start === 0 ? 'it is cut short, or in another format' : 'it is cut short');

  const metadata = new Metadata(bytes.subarray(head, body));
  const message = metadata.follow(0);
  const header = metadata.follow(metadata.field(message, 2) || corrupt('a message is empty'));
  const bodySize = metadata.count(metadata.field(message, 3), bytes.length - body);
  const end = body + bodySize;
  metadata.tables(message, 4);
  switch (metadata.byte(message, 1)) {
    case SCHEMA:
      return { kind: 'schema', start, end, nodes: checkSchema(metadata, header) };
    case RECORD_BATCH:
      return { kind: 'records', start, end, nodes: checkBatch(metadata, header, bodySize).length };
    case DICTIONARY_BATCH:
      checkDictionary(metadata, metadata.follow(metadata.field(header, 1)), bodySize);
      return { kind: 'dictionary', start, end, nodes: 1 };
    default:
      return corrupt('a message is of an unknown kind');
  }
}
