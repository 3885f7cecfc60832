import { damagedBuffer } from '../bytes.js';
import { BackwardBits, bitsAt } from './bits.js';
import { firstEntry, type FseTable, fseTable, nextEntry, readFseTable, symbolOf } from './fse.js';

const [PREDEFINED, ONE_SYMBOL, DESCRIBED] = [0, 1, 2];
/** Below this length, a loop copies faster than a call. */
const SHORT = 32;

const times = (count: number, value: number): number[] => new Array<number>(count).fill(value);

/** Reads the lengths of an alphabet whose symbols are each followed by `extraBits`. */
function lengthReader(least: number, extraBits: number[]): (entry: number, bits: BackwardBits) => number {
  const bases = [least];
  for (const count of extraBits) bases.push(bases.at(-1)! + (1 << count));
  return (entry, bits) => bases[symbolOf(entry)] + bits.read(extraBits[symbolOf(entry)]);
}

const LONG = [7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const literalLength = lengthReader(0, [...times(16, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, ...LONG]);
const matchLength = lengthReader(3, [...times(32, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, ...LONG]);

/** Of literal lengths, distances and match lengths. */
const ALPHABETS = [
  {
    symbols: 36,
    mostAccuracy: 9,
    predefined: fseTable(6, [
      4,
      3,
      ...times(11, 2),
      1,
      1,
      1,
      ...times(9, 2),
      3,
      2,
      ...times(5, 1),
      ...times(4, -1),
    ]),
  },
  {
    symbols: 32,
    mostAccuracy: 8,
    predefined: fseTable(5, [...times(6, 1), 2, 2, 2, ...times(15, 1), ...times(5, -1)]),
  },
  {
    symbols: 53,
    mostAccuracy: 9,
    predefined: fseTable(6, [1, 4, 3, ...times(6, 2), ...times(37, 1), ...times(7, -1)]),
  },
];

function distanceCode(entry: number, bits: BackwardBits): number {
  const count = symbolOf(entry);
  if (count <= 24) return (1 << count) + bits.read(count);
  return 2 ** count + bits.read(count - 16) * 2 ** 16 + bits.read(16);
}

/** Reads the sequences of one frame's blocks. Each copies some literals, then some of the output so far. */
export class SequenceReader {
  private readonly tables: FseTable[] = [];
  private readonly recentDistances = [1, 4, 8];

  /** Writes a block to `out` from `end` on, and returns where it stopped. */
  run(section: Uint8Array, literals: Uint8Array, out: Uint8Array, end: number): number {
    const first = section[0] ?? damagedBuffer();
    const size = first < 128 ? 1 : first < 255 ? 2 : 3;
    const count = [first, ((first - 128) << 8) + section[1], bitsAt(section, 8, 16) + 0x7f00][size - 1];
    let taken = 0;
    if (count !== 0) {
      const bits = new BackwardBits(this.readTables(section.subarray(size)));
      const [literalTable, distanceTable, matchTable] = this.tables;
      let [literal, distant, match] = this.tables.map((table) => firstEntry(table, bits));
      for (let left = count; left > 0; left--) {
        const code = distanceCode(distant, bits);
        const matched = matchLength(match, bits);
        const copied = literalLength(literal, bits);
        const distance = this.distanceOf(code, copied);
        const until = end + copied + matched;
        if (taken + copied > literals.length || until > out.length) damagedBuffer();
        for (let i = 0; i < copied; i++) out[end++] = literals[taken++];
        if (distance === 0 || distance > end) damagedBuffer();
        if (matched < SHORT || distance < matched) for (; end < until; end++) out[end] = out[end - distance];
        else out.copyWithin(end, end - distance, (end = until) - distance);
        if (left === 1) break;
        literal = nextEntry(literalTable, literal, bits);
        match = nextEntry(matchTable, match, bits);
        distant = nextEntry(distanceTable, distant, bits);
      }
      if (bits.left !== 0) damagedBuffer();
    }
    out.set(literals.subarray(taken), end);
    return end + literals.length - taken;
  }

  /** Returns the bytes after the tables. */
  private readTables(bytes: Uint8Array): Uint8Array {
    const { tables } = this;
    let rest = bytes.subarray(1);
    ALPHABETS.forEach(({ symbols, mostAccuracy, predefined }, i) => {
      const mode = bitsAt(bytes, 6 - 2 * i, 2);
      if (mode === PREDEFINED) tables[i] = predefined;
      else if (mode === DESCRIBED) [tables[i], rest] = readFseTable(rest, mostAccuracy, symbols);
      else if (mode === ONE_SYMBOL) {
        tables[i] = { accuracy: 0, entries: Int32Array.of(rest[0] < symbols ? rest[0] : damagedBuffer()) };
        rest = rest.subarray(1);
      } else if (!tables[i]) damagedBuffer();
    });
    return rest;
  }

  /** The codes 1 to 3 name recent distances, shifted by one in a sequence without literals. */
  private distanceOf(code: number, literals: number): number {
    const recent = this.recentDistances;
    const age = code > 3 ? 3 : literals > 0 ? code - 1 : code;
    const distance = code > 3 ? code - 3 : age === 3 ? recent[0] - 1 : recent[age];
    if (age > 1) recent[2] = recent[1];
    if (age > 0) recent[1] = recent[0];
    return (recent[0] = distance);
  }
}
