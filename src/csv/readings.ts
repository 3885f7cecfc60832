import { type DateOrder, type DateReader, isDoubtfulDate, usualDates } from './dates.js';
import { type DecimalMark, isCode, readNumber } from './numbers.js';

/** One way to read a column. A file's `convention` is the same in all its columns. */
export interface Reading {
  readonly kind: 'number' | 'date' | 'boolean';
  readonly convention: DecimalMark | DateOrder | undefined;
  /** By code; `NaN` where a cell is missing or cannot be read. */
  readonly values: Float64Array;
  /** How many distinct texts it cannot read. */
  readonly failures: number;
}

export type Texts = readonly (string | null)[];
type Read = (text: string) => number | undefined;

const FLAGS = new Map([
  ['true', 1],
  ['false', 0],
]);
const LOOSE_FLAGS = new Map([
  ...FLAGS,
  ...['yes', 'y', 't', '1'].map((word) => [word, 1] as const),
  ...['no', 'n', 'f', '0'].map((word) => [word, 0] as const),
]);

/** Gives up at the first text that it cannot read, unless the type `isDeclared`. */
function readAll(
  texts: Texts,
  read: Read,
  isDeclared: boolean,
): Pick<Reading, 'values' | 'failures'> | undefined {
  let values: Float64Array | undefined;
  let failures = 0;
  for (let code = 0; code < texts.length; code++) {
    const text = texts[code];
    if (text === null) continue;
    const value = read(text);
    if (value === undefined && !isDeclared) return undefined;
    values ??= new Float64Array(texts.length).fill(NaN);
    if (value === undefined) failures++;
    else values[code] = value;
  }
  return { values: values ?? new Float64Array(texts.length).fill(NaN), failures };
}

/** What is known of how a column is written. */
export interface Hints {
  /** The schema gives the type, so doubtful spellings are taken as that type. */
  readonly isDeclared: boolean;
  readonly decimal: DecimalMark | undefined;
  readonly dates: DateReader | undefined;
}

function readers(kind: Reading['kind'], texts: Texts, hints: Hints): [Reading['convention'], Read][] {
  const { isDeclared, decimal, dates } = hints;
  const has = (pattern: RegExp): boolean => texts.some((text) => text !== null && pattern.test(text));
  if (kind === 'boolean')
    return [[undefined, (text) => (isDeclared ? LOOSE_FLAGS : FLAGS).get(text.toLowerCase())]];
  if (kind === 'number') {
    const read =
      (mark: DecimalMark): Read =>
      (text) =>
        isDeclared || !isCode(text) ? readNumber(text, mark) : undefined;
    if (decimal || !has(/[.,]/)) return [[undefined, read(decimal ?? '.')]];
    return [
      ['.', read('.')],
      [',', read(',')],
    ];
  }
  if (dates) return [[undefined, dates]];
  const read = (order: DateOrder): Read => {
    const readDate = usualDates(order);
    return (text) => (isDeclared || !isDoubtfulDate(text) ? readDate(text) : undefined);
  };
  if (!has(/^(?:[a-z]+\.?,? )?\d\d?[-/. ]+\d/i)) return [[undefined, read('day')]];
  return [
    ['day', read('day')],
    ['month', read('month')],
  ];
}

/** The ways to read trimmed texts as one kind that leave the fewest unread. */
export function readingsOf(kind: Reading['kind'], texts: Texts, hints: Hints): Reading[] {
  const readings = readers(kind, texts, hints).flatMap(([convention, read]) => {
    const outcome = readAll(texts, read, hints.isDeclared);
    return outcome ? { kind, convention, ...outcome } : [];
  });
  const fewest = Math.min(...readings.map(({ failures }) => failures));
  return readings.filter(({ failures }) => failures === fewest);
}
