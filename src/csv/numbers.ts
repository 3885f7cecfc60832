export type DecimalMark = '.' | ',';

function pattern(mark: DecimalMark): RegExp {
  const thousands = String.raw`[1-9]\d{0,2}([${mark === '.' ? ',' : '.'} '’])\d{3}(?:\1\d{3})*`;
  const lakhs = mark === '.' ? String.raw`|[1-9]\d?(?:,\d\d)+,\d{3}` : '';
  const digits = String.raw`(?:\d+|${thousands}${lakhs})(?:[${mark}]\d+)?|[${mark}]\d+`;
  return new RegExp(String.raw`^[-+]?(?:${digits})(?:e[-+]?\d+)?$`, 'i');
}

const NUMBER = { '.': pattern('.'), ',': pattern(',') };
const PLAIN = { '.': /^-?\d{1,15}(?:\.\d+)?$/, ',': /^-?\d{1,15}$/ };
const INFINITY = /^([-+]?)(?:Infinity|[Ii]nf)$/;
const UNIT = /\p{Sc}|%$/u;
const ACCOUNTING = /^\((.*)\)$|^(.*)-$/;
/** Digits that name something and count nothing: a postal code, a telephone number. */
const CODE = /^(?:[-+]?0\d|\+[\d ]{8,}$)/;
const IP_ADDRESS = /^(?:[0-2]?\d\d?\.){3}[0-2]?\d\d?$/;

/** The currency sign or percent sign in a number, or `''`. */
export function unitOf(text: string): string {
  return UNIT.exec(text)?.[0] ?? '';
}

/** The number that trimmed text spells; `undefined` if it spells none, or a whole one that a double would change. */
export function readNumber(text: string, mark: DecimalMark): number | undefined {
  if (PLAIN[mark].test(text)) return Number(text);
  if (INFINITY.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  // This folds full-width forms and no-break spaces, and leaves superscripts and fractions alone.
  const folded = text.replace(/[\uff01-\uff5e\s]/g, (sign) => sign.normalize('NFKC')).replace('−', '-');
  if (!NUMBER[mark].test(folded)) return undefined;
  const plain = folded.replace(mark === '.' ? /[, '’]/g : /[. '’]/g, '').replace(',', '.');
  const number = Number(plain);
  const losesDigits = Math.abs(number) > Number.MAX_SAFE_INTEGER && !/e/i.test(plain);
  const isOutOfRange = !Number.isFinite(number) || (number === 0 && /^[^e]*[1-9]/i.test(plain));
  return losesDigits || isOutOfRange ? undefined : number;
}

/** Also reads what a spreadsheet's formats make of a number: "$5.00", "(5.00)", "5.00-" and "5%". */
export function readAmount(text: string, mark: DecimalMark, unit: string): number | undefined {
  if (unit === '' && PLAIN[mark].test(text)) return Number(text);
  // "5" among percentages may be 5% or 500%.
  if (unit === '%' && !text.endsWith('%')) return undefined;
  const bare = text.replace(unit, '').trim();
  const negative = ACCOUNTING.exec(bare);
  const signed = negative ? `-${(negative[1] ?? negative[2]).trim()}` : bare.replace(/^-\s+/, '-');
  return readNumber(unit === '%' ? `${signed}e-2` : signed, mark);
}

export function isCode(text: string): boolean {
  return CODE.test(text);
}

/** "192.168.100.200" also reads as a number with thousands points, but hardly a whole column of them is one. */
export function areIpAddresses(texts: readonly (string | null)[]): boolean {
  return texts.every((text) => text === null || IP_ADDRESS.test(text));
}

/** Whether these are whole numbers: a decimal mark would not write both "950" and "1,200". */
export function showsGrouping(texts: readonly string[]): boolean {
  return (
    texts.some((text) => /^\D*[1-9]\d*\D*$/.test(text)) && texts.some((text) => /[.,]\d\d0\D*$/.test(text))
  );
}
