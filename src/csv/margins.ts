import { parseIsoDate } from '../schema/dates.js';
import { type DecimalMark, readAmount, unitOf } from './numbers.js';

// The rows that people put around a table: titles above it, units below its header and totals at its foot.

export type Row = readonly string[];

const MEASURE = '[kcmµ]?[gms]|m?[lL]|min|h|k?Wh?|[kMG]B|[hk]?Pa|lbs?|ft|mph|km/h|m/s|USD|EUR|GBP';
/** Dashes stand for no unit. */
const UNIT = new RegExp(String.raw`^(?:\p{Sc}|%|°[CF]?|\(\D+\)|\[[^\d"]+\]|[-–—]+|${MEASURE})$`, 'u');
const TOTAL = /^(?:grand )?(?:totals?|sum|summe|gesamt|totaal|totale|合計|合计):?$/i;

export const isFilled = (cell: string): boolean => cell.trim() !== '';

/** Rounded, if it has more digits than a double. */
function amountOf(cell: string, mark: DecimalMark): number | undefined {
  const text = cell.trim();
  return /^\d+$/.test(text) ? Number(text) : readAmount(text, mark, unitOf(text));
}

const isNumber = (cell: string): boolean => (amountOf(cell, '.') ?? amountOf(cell, ',')) !== undefined;

/** A year may head a column; other numbers and dates are data. */
export function isData(cell: string): boolean {
  return isNumber(cell) ? !/^\s*(?:19|20)\d\d\s*$/.test(cell) : parseIsoDate(cell.trim()) !== undefined;
}

/** The most frequent value; of equals, the first. */
function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return values.reduce((best, value) => (counts.get(value)! > counts.get(best)! ? value : best), values[0]);
}

/** How many of the first rows are titles: much narrower than the table, or mostly empty, and above a row of names. */
export function countTitles(rows: readonly Row[]): number {
  const length = commonest(rows.map((row) => row.length).filter((cells) => cells > 1)) ?? 0;
  const full = rows.filter((row) => row.length === length);
  let width = 0;
  for (let i = 0; i < length; i++) if (full.some((row) => isFilled(row[i]))) width++;
  const header = rows.findIndex((row) => row.length >= width && row.filter(isFilled).length * 2 > width);
  if (header <= 0) return 0;
  const named = rows[0].filter(isFilled).length;
  // A table that was saved with its index has no name for its first column.
  const isIndexed = !isFilled(rows[0][0]) && named === width - 1;
  // Above nothing but text, a first row that lacks one name is more likely a faulty header.
  const isFaulty = header === 1 && named > 1 && named >= width - 1 && !rows.some((row) => row.some(isData));
  return isIndexed || isFaulty || rows[header].some(isData) || rows[header].every(isNumber) ? 0 : header;
}

/** Whether a row only gives the units of the numbers below it, such as "$", "kg" or "(days)". */
export function isUnitsRow(row: Row, below: readonly Row[]): boolean {
  const isAboveNumbers = (i: number): boolean => {
    const cells = below.map((other) => other[i] ?? '').filter(isFilled);
    return cells.length > 0 && cells.every(isNumber);
  };
  return (
    row.length > 1 &&
    row.some((cell) => UNIT.test(cell.trim())) &&
    row.every((cell, i) => !isFilled(cell) || (!isNumber(cell) && isAboveNumbers(i)))
  );
}

/** Whether a last row is labelled as a total, and has nothing else but the sums of the cells above. */
export function isTotalsRow(row: Row, cellsAbove: (column: number) => Row): boolean {
  const [label, ...sums] = row.flatMap((cell, i) => (isFilled(cell) ? i : []));
  if (sums.length === 0 || !TOTAL.test(row[label].trim())) return false;
  return sums.every((column) => {
    const cells = cellsAbove(column).filter(isFilled);
    return (['.', ','] as const).some((mark) => {
      const sum = cells.reduce((subtotal, cell) => subtotal + (amountOf(cell, mark) ?? NaN), 0);
      // The cells may have been rounded after they were added up.
      return cells.length > 0 && Math.abs(sum - (amountOf(row[column], mark) ?? NaN)) <= Math.abs(sum) * 1e-4;
    });
  });
}
