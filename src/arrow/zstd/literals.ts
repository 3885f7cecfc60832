import { damagedBuffer } from '../bytes.js';
import { BackwardBits, bitsAt, highestBit, take } from './bits.js';
import { firstEntry, nextEntry, readFseTable, symbolOf } from './fse.js';

const [RAW, REPEATED, WITH_TREE] = [0, 1, 2];
const LONGEST_CODE = 11;
const MOST_WEIGHTS = 255;

/** By the next bits of a stream: a byte, and above it the length of its code. */
type Tree = Uint16Array;

function codedWeights(bytes: Uint8Array): number[] {
  const [table, stream] = readFseTable(bytes, 6, LONGEST_CODE + 1);
  const bits = new BackwardBits(stream);
  const entries = [firstEntry(table, bits), firstEntry(table, bits)];
  const weights: number[] = [];
  for (let turn = 0; weights.length < MOST_WEIGHTS; turn ^= 1) {
    weights.push(symbolOf(entries[turn]));
    if (bits.left < 0) return weights;
    entries[turn] = nextEntry(table, entries[turn], bits);
  }
  return damagedBuffer();
}

function treeOf(given: readonly number[]): Tree {
  const used = given.reduce((sum, weight) => sum + ((1 << weight) >> 1), 0);
  const depth = highestBit(used) + 1;
  // The last weight is left out, as it is the one that fills the tree.
  const rest = (1 << depth) - used;
  if (used === 0 || depth > LONGEST_CODE || (rest & (rest - 1)) !== 0) damagedBuffer();
  const weights = [...given, highestBit(rest) + 1];
  const tree = new Uint16Array(1 << depth);
  for (let weight = 1, at = 0; weight <= depth; weight++) {
    for (let byte = weights.indexOf(weight); byte >= 0; byte = weights.indexOf(weight, byte + 1))
      tree.fill(byte | ((depth + 1 - weight) << 8), at, (at += 1 << (weight - 1)));
  }
  return tree;
}

/** The tree that `bytes` start with, and the bytes after it. */
function readTree(bytes: Uint8Array): [Tree, Uint8Array] {
  const nibbles = bytes[0] - 127;
  const packed = take(bytes, 1, nibbles > 0 ? (nibbles + 1) >> 1 : bytes[0]);
  const weights =
    nibbles > 0
      ? Array.from({ length: nibbles }, (_, i) => bitsAt(packed, (i ^ 1) * 4, 4))
      : codedWeights(packed);
  return [treeOf(weights), bytes.subarray(1 + packed.length)];
}

function decodeStream(stream: Uint8Array, tree: Tree, out: Uint8Array): void {
  const bits = new BackwardBits(stream);
  const depth = highestBit(tree.length);
  for (let i = 0; i < out.length; i++) {
    const leaf = tree[bits.peek(depth)];
    out[i] = leaf;
    bits.left -= leaf >> 8;
  }
  if (bits.left !== 0) damagedBuffer();
}

function decodeFourStreams(bytes: Uint8Array, tree: Tree, out: Uint8Array): void {
  const quarter = (out.length + 3) >> 2;
  for (let i = 0, at = 6; i < 4; i++) {
    const stream = take(bytes, at, i < 3 ? bitsAt(bytes, 16 * i, 16) : bytes.length - at);
    decodeStream(stream, tree, out.subarray(i * quarter, (i + 1) * quarter));
    at += stream.length;
  }
}

/** Reads the literals of one frame's blocks, which may reuse an earlier block's Huffman tree. */
export class LiteralReader {
  private tree: Tree | undefined;

  /** A block's literals, and the bytes after them. */
  read(block: Uint8Array): [literals: Uint8Array, rest: Uint8Array] {
    const [kind, format] = [bitsAt(block, 0, 2), bitsAt(block, 2, 2)];
    if (kind === RAW || kind === REPEATED) {
      const start = [1, 2, 1, 3][format];
      const length = start === 1 ? bitsAt(block, 3, 5) : bitsAt(block, 4, start * 8 - 4);
      const stored = take(block, start, kind === RAW ? length : 1);
      return [
        kind === RAW ? stored : new Uint8Array(length).fill(stored[0]),
        block.subarray(start + stored.length),
      ];
    }
    const width = [10, 10, 14, 18][format];
    const start = (4 + 2 * width) / 8;
    const literals = new Uint8Array(bitsAt(block, 4, width));
    let streams = take(block, start, bitsAt(block, 4 + width, width));
    const rest = block.subarray(start + streams.length);
    if (kind === WITH_TREE) [this.tree, streams] = readTree(streams);
    (format === 0 ? decodeStream : decodeFourStreams)(streams, this.tree ?? damagedBuffer(), literals);
    return [literals, rest];
  }
}
