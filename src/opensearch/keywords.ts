import { createHash } from 'node:crypto';
import type { Scalar } from '../schema/values.js';

/*
 * Cells as keywords whose UTF-8 bytes sort as the cells do in Sluice: booleans, then numbers, then strings by
 * UTF-16 code unit. An ordinary string is its own keyword. Stored indexes depend on this form, so it cannot change.
 */

/** Starts the keyword of anything but a string. Alone, it stands for a missing list of tags. */
export const NOT_A_STRING = '\u0000';
/** Goes before a string that would otherwise sort among those. */
const LOW_STRING = '\u0001';
/** From this code unit up, each is spelt out in hexadecimal behind it: UTF-8 sorts surrogates elsewhere. */
const HIGH_UNIT = '\ud7ff';
/** Lucene takes terms of up to 32,766 bytes, and a code unit takes at most three. */
const LONGEST_KEYWORD = 10_000;

const SIGN = 1n << 63n;
const view = new DataView(new ArrayBuffer(8));

/** Text that is too long keeps its start, to sort by, and ends in a hash, to stay distinct. */
export function shortened(text: string, longest: number): string {
  return text.length <= longest
    ? text
    : text.slice(0, longest) + createHash('sha256').update(text).digest('base64');
}

export function isShortened(keyword: string): boolean {
  return keyword.length > LONGEST_KEYWORD;
}

export function toKeyword(cell: Scalar): string {
  if (typeof cell === 'boolean') return `${NOT_A_STRING}b${Number(cell)}`;
  if (typeof cell === 'number') {
    view.setFloat64(0, cell + 0);
    const bits = view.getBigUint64(0);
    return `${NOT_A_STRING}n${(cell < 0 ? BigInt.asUintN(64, ~bits) : bits | SIGN).toString(16).padStart(16, '0')}`;
  }
  const text = cell.replace(/[\ud7ff-\uffff]/g, (unit) => HIGH_UNIT + unit.charCodeAt(0).toString(16));
  return shortened(text.charCodeAt(0) > 1 ? text : LOW_STRING + text, LONGEST_KEYWORD);
}

/** Takes a keyword that is not shortened. */
export function fromKeyword(keyword: string): Scalar | null {
  if (keyword[0] !== NOT_A_STRING) {
    const text = keyword[0] === LOW_STRING ? keyword.slice(1) : keyword;
    return text.replace(/\ud7ff(.{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  }
  if (keyword[1] !== 'n') return keyword[1] === 'b' ? keyword[2] === '1' : null;
  const bits = BigInt(`0x${keyword.slice(2)}`);
  view.setBigUint64(0, bits & SIGN ? bits ^ SIGN : ~bits);
  return view.getFloat64(0);
}
