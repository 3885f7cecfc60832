import { corrupt, TRAILER_SIZE, viewOf } from './bytes.js';
import { checkMessage, checkSchema, CONTINUATION, type Message } from './check-message.js';
import { Metadata } from './metadata.js';

// Flechette believes every length that it reads: it returns a short table for a cut file, and allocates whatever a
// damaged one asks for. So the same metadata is walked here first.

const MAGIC = 'ARROW1';
const BLOCK_SIZE = 24;

/** A message that the footer lists, with the position of its offset there. */
interface Block extends Message {
  readonly entry: number;
}

function hasMagic(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC;
}

/** Up to the end-of-stream marker, or to the end of the bytes. */
function messagesFrom(bytes: Uint8Array, start: number): Message[] {
  const messages: Message[] = [];
  for (let at = start; at + 4 <= bytes.length && messages.at(-1)?.kind !== 'end'; at = messages.at(-1)!.end) {
    messages.push(checkMessage(bytes, at));
  }
  return messages;
}

function checkColumns(messages: readonly Message[], nodes: number): void {
  if (messages.some((message) => message.kind === 'records' && message.nodes !== nodes)) {
    corrupt('a batch does not have the columns of its schema');
  }
}

function checkStream(bytes: Uint8Array): void {
  const messages = messagesFrom(bytes, 0);
  const last = messages.at(-1);
  if (last?.kind !== 'end') corrupt('it is cut short, for it lacks the end-of-stream marker');
  if (messages[0].kind !== 'schema') corrupt('it has no schema');
  if (bytes.subarray(last.end).some((byte) => byte !== 0)) corrupt('more follows the end of the stream');
  checkColumns(messages, messages[0].nodes);
}

/** Writers differ in what they put before the first message that has a marker. */
function firstMarker(body: Uint8Array): number {
  const view = viewOf(body);
  let at = 8;
  while (at + 4 <= body.length && view.getInt32(at, true) !== CONTINUATION) at += 4;
  return at;
}

/** A file may have its dictionaries after its batches, as Polars' do, and Flechette needs them before. */
function withDictionariesFirst(bytes: Uint8Array, dictionaries: Block[], records: Block[]): Uint8Array {
  if (!(dictionaries[0]?.start > records[0]?.start)) return bytes;
  const copy = bytes.slice();
  let at = records[0].start;
  for (const { start, end, entry } of [...dictionaries, ...records]) {
    copy.set(bytes.subarray(start, end), at);
    viewOf(copy).setBigInt64(entry, BigInt(at), true);
    at += end - start;
  }
  return copy;
}

function checkFile(bytes: Uint8Array): Uint8Array {
  if (!hasMagic(bytes.subarray(-MAGIC.length))) corrupt('it is cut short');
  const trailer = bytes.length - TRAILER_SIZE;
  const footerStart = trailer - viewOf(bytes).getUint32(trailer, true);
  if (footerStart < MAGIC.length) corrupt('its footer is damaged');
  const body = bytes.subarray(0, footerStart);
  const metadata = new Metadata(bytes.subarray(footerStart, trailer));
  const footer = metadata.follow(0);
  const nodes = checkSchema(metadata, metadata.follow(metadata.field(footer, 1)));
  metadata.tables(footer, 4);

  const blocksIn = (slot: number, kind: Message['kind']): Block[] =>
    metadata.items(footer, slot, BLOCK_SIZE).map((at) => {
      const message = checkMessage(body, metadata.count(at, footerStart));
      return message.kind === kind
        ? { ...message, entry: footerStart + at }
        : corrupt('its footer is damaged');
    });
  const [dictionaries, records] = [blocksIn(2, 'dictionary'), blocksIn(3, 'records')];
  const blocks = [...dictionaries, ...records].sort((a, b) => a.start - b.start);
  if (blocks.some((block, i) => i > 0 && block.start < blocks[i - 1].end)) corrupt('its batches overlap');
  checkColumns(records, nodes);
  const stored = messagesFrom(body, records.length > 0 ? blocks[0].start : firstMarker(body));
  if (stored.filter(({ kind }) => kind === 'records').length > records.length)
    corrupt('its footer omits a batch');
  return withDictionariesFirst(bytes, dictionaries, records);
}

/** Refuses a file or stream that is cut short, or whose metadata points outside it. Returns the bytes to decode. */
export function checkFraming(bytes: Uint8Array): Uint8Array {
  if (hasMagic(bytes)) return checkFile(bytes);
  checkStream(bytes);
  return bytes;
}
