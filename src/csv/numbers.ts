export type DecimalMark = '.' | ',';

function pattern(mark: string, otherMark: string): RegExp {
  const separator = `[${otherMark} '’\u00a0\u2009\u202f]`;
  // Groups are of three digits, or in India of two before the last three.
  const grouped = String.raw`[1-9]\d{0,2}(${separator})\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+${otherMark}\d{3}`;
  return new RegExp(
    String.raw`^[-+−]?(?:(?:\d+|${grouped})(?:[${mark}]\d*)?|[${mark}]\d+)(?:e[-+]?\d+)?$`,
    'i',
  );
}

const NUMBER = { '.': pattern('.', ','), ',': pattern(',', '.') };
const PLAIN = { '.': /^-?\d{1,15}(?:\.\d+)?$/, ',': /^-?\d{1,15}$/ };
const INFINITY = /^[-+]?Infinity$/;
/** Digits that name something and count nothing: a postal code, a telephone number. */
const CODE = /^(?:[-+]?0\d|\+\d{8,}$)/;

/** The number that trimmed text spells; `undefined` if it spells none, or a whole one that a double would change. */
export function readNumber(text: string, mark: DecimalMark): number | undefined {
  if (PLAIN[mark].test(text) || INFINITY.test(text)) return Number(text);
  if (!NUMBER[mark].test(text)) return undefined;
  const plain = text
    .replace('−', '-')
    .replace(mark === '.' ? /[^-+\d.e]/gi : /[^-+\d,e]/gi, '')
    .replace(',', '.');
  const number = Number(plain);
  const losesDigits = Math.abs(number) > Number.MAX_SAFE_INTEGER && !/e/i.test(plain);
  const isOutOfRange = !Number.isFinite(number) || (number === 0 && /^[^e]*[1-9]/i.test(plain));
  return losesDigits || isOutOfRange ? undefined : number;
}

export function isCode(text: string): boolean {
  return CODE.test(text);
}

/** Whether these are whole numbers: a decimal mark would not write both "950" and "1,200". */
export function showsGrouping(texts: readonly string[]): boolean {
  return texts.some((text) => /^-?[1-9]\d*$/.test(text)) && texts.some((text) => /[.,]\d\d0$/.test(text));
}
