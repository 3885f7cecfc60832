import { type Table, tableFromIPC } from '@uwdata/flechette';
import { fail, messageOf, show, SluiceError } from '../schema/errors.js';
import { checkLimit } from '../schema/limits.js';
import { checkBuffers, type Chunk } from './check-buffers.js';
import { checkFraming } from './check-framing.js';
import { withCodecs } from './compression.js';
import { aligned, corrupt } from './bytes.js';

export function bytesOf(data: unknown): Uint8Array {
  const bytes = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : data instanceof ArrayBuffer
      ? new Uint8Array(data)
      : fail('INVALID_VALUE', `fromArrow takes a Uint8Array or an ArrayBuffer, not ${show(data)}.`);
  return aligned(bytes);
}

/** Runs a step that reads the bytes, which may be damaged in ways that only make it throw. */
export function reading<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof SluiceError) throw cause;
    return corrupt(`it is cut short, damaged or in another format (${messageOf(cause)})`, { cause });
  }
}

/** The Arrow table in a file or stream, with its structure checked and no value rounded. */
export function decode(bytes: Uint8Array): Table {
  const framed = checkFraming(bytes);
  const arrow = withCodecs(() =>
    tableFromIPC(framed, { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true }),
  );
  const checked = new Set<Chunk>();
  for (const { data } of arrow.children) {
    data.forEach((batch, i) => {
      if (batch.length !== arrow.children[0].data[i].length) corrupt('its columns differ in length');
      checkBuffers(batch as unknown as Chunk, checked);
    });
  }
  checkLimit('rows', arrow.numRows, 'rows');
  return arrow;
}
