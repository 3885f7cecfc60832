export const DAY = 86_400_000;
export const HOUR = 3_600_000;
const LAST_INSTANT = 8.64e15;

const ISO_8601 =
  /^([+-]\d{6}|\d{4})-(\d\d)(?:-(\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:[.,](\d+))?)?(?:Z|([+-]\d\d)(?::?(\d\d))?)?)?)?$/i;

/** The usual forms, on days that every month has. `Date.parse` reads these rightly, in a third of the time. */
const PLAIN_UTC =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:T(?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:\.\d{3})?Z)?$/;

/** Epoch milliseconds of ISO 8601 text, read as UTC without a zone; `undefined` if it is no such date. */
export function parseIsoDate(text: string): number | undefined {
  if (PLAIN_UTC.test(text)) return Date.parse(text);
  const parts = ISO_8601.exec(text);
  if (!parts) return undefined;
  const [, year, month, day = '01', time = '00:00', seconds = ':00', fraction = '', zone, minutes = '00'] =
    parts;
  const date = `${year}-${month}-${day}`;
  // `Date.parse` rolls 31 February over into March.
  if (day > '28' && new Date(`${date}T00:00Z`).getUTCDate() !== Number(day)) return undefined;
  const offset = zone ? `${zone}:${minutes}` : 'Z';
  const instant = Date.parse(`${date}T${time}${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}${offset}`);
  return Number.isNaN(instant) ? undefined : instant;
}

/** Epoch milliseconds; `null` for an invalid `Date`, and `undefined` for what is no date at all. */
export function toInstant(value: unknown): number | null | undefined {
  if (value instanceof Date) {
    const instant = value.getTime();
    return Number.isNaN(instant) ? null : instant;
  }
  if (typeof value === 'string') return parseIsoDate(value);
  return typeof value === 'number' && Math.abs(value) <= LAST_INSTANT ? Math.trunc(value) + 0 : undefined;
}
