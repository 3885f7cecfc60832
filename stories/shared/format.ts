export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

const numbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });
const days = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const formatNumber = (value: number): string => numbers.format(value);

export const formatDay = (date: Date | number): string => days.format(date);

export const formatTime = (date: Date | number): string => new Date(date).toISOString().slice(11, 16);

export const formatDelay = (minutes: number): string =>
  `${minutes > 0 ? '+' : ''}${formatNumber(minutes)} min`;
