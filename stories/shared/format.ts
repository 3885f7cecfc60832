export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

const numbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 7 });
const days = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const formatNumber = (value: number): string => numbers.format(value);

export const formatCompact = (value: number): string => compact.format(value);

export const formatDay = (date: Date | number): string => days.format(date);

export const formatTime = (date: Date | number): string => new Date(date).toISOString().slice(11, 16);

export const formatDelay = (minutes: number): string =>
  `${minutes > 0 ? '+' : ''}${formatNumber(minutes)} min`;

/** Which rows of a result a window shows. */
export function formatWindow(offset: number, size: number, count: number): string {
  const [first, last, all] = [offset + 1, Math.min(count, offset + size), count].map(formatNumber);
  return count > 0 ? `${first}–${last} of ${all}` : 'No rows match these filters.';
}
