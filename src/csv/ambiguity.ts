import { hasOpenCentury } from './dates.js';
import { showsGrouping } from './numbers.js';
import type { Convention, Reading, Texts } from './readings.js';

/** What the rest of the file says about how a column is written. */
export interface Evidence {
  /** The conventions that some column can only be read by. */
  readonly proven: ReadonlySet<Convention>;
  readonly delimiter: string | undefined;
}

/** A text with two meanings, and how to tell which is meant. */
export interface Doubt {
  readonly code: number;
  readonly problem: string;
}

/** The reading that custom leaves no doubt about, of a point and a comma or of day first and month first. */
function customary(
  [first, second]: readonly Reading[],
  texts: Texts,
  example: string,
  { delimiter }: Evidence,
): Reading | undefined {
  if (first.kind === 'date') return /^\d+\./.test(example) ? first : undefined;
  const hasPoint = /[.．]/.test(example);
  const isGrouped = showsGrouping(texts.filter((text) => text !== null));
  if (!hasPoint) return isGrouped ? first : undefined;
  // Semicolons are the sign of a country that may write a thousand as 1.000, and commas of one that does not.
  if (delimiter === ';') return isGrouped ? second : undefined;
  return delimiter === ',' || !isGrouped ? first : undefined;
}

/** In a comma-separated file with decimal points, "1,10" is a list and no number. */
export function isList([first]: readonly Reading[], { proven, delimiter }: Evidence): boolean {
  return first?.convention === ',' && delimiter === ',' && proven.has('.');
}

/** Chooses between a column's readings without guessing. */
export function choose(readings: readonly Reading[], texts: Texts, evidence: Evidence): Reading | Doubt {
  const [first, second] = readings;
  const code = second ? first.values.findIndex((value, i) => !Object.is(value, second.values[i])) : -1;
  if (code < 0) return first;
  const supported = readings.filter(({ convention }) => evidence.proven.has(convention));
  const chosen = supported.length === 1 ? supported[0] : customary(readings, texts, texts[code]!, evidence);
  const problem =
    first.kind === 'number'
      ? `it may be ${first.values[code]} or ${second.values[code]}. Pass decimal: '.' or ','`
      : "the day or the month may come first. Pass dateFormat: 'dd/MM/yyyy' or 'MM/dd/yyyy'";
  return chosen ?? { code, problem };
}

export function centuryDoubt({ kind, values }: Reading, texts: Texts): Doubt | undefined {
  const code = kind === 'date' ? values.findIndex((instant, i) => hasOpenCentury(texts[i]!, instant)) : -1;
  const advice = "Write four digits, or pass a dateFormat such as 'dd/MM/yy', which reads 1950 to 2049";
  return code < 0 ? undefined : { code, problem: `its century is open. ${advice}` };
}
