import { fail, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { checkLimit } from '../schema/limits.js';
import { checkOptions } from '../schema/values.js';

const INTERVALS = ['hour', 'day', 'week', 'month', 'year'] as const;
export type Interval = (typeof INTERVALS)[number];

/** How a histogram is cut. With `domain` or `edges` the last bin is closed and values outside are left out. */
export type Bins<Edge = number> =
  | { readonly edges: readonly Edge[] }
  | ((
      | { readonly step: number }
      | { readonly count: number }
      | (Date extends Edge ? { readonly interval: Interval; readonly timeZone?: string } : never)
    ) & { readonly domain?: readonly Edge[] | null });

/** Checked bins, in cells. Exactly one of the first four is set. */
export interface BinRule {
  readonly edges?: readonly number[];
  readonly step?: number;
  readonly count?: number;
  readonly interval?: Interval;
  readonly timeZone?: string;
  readonly domain?: readonly [number, number];
}

const WAYS = ['step', 'count', 'edges', 'interval'];

export function binRule(field: Field, bins: unknown): BinRule {
  const given = checkOptions(bins, [...WAYS, 'timeZone', 'domain'], `The bins of ${field.label}`);
  const { step, count, edges, interval, timeZone = 'UTC' } = given;
  const refuse = (problem: string): never => field.refuse(undefined, `${problem}, not ${show(bins)}`);
  const ascending = (list: unknown, name: string): number[] => {
    if (!Array.isArray(list) || list.length < 2) return refuse(`${name} takes at least two values`);
    checkLimit('bins', list.length - 1, 'bins');
    const cells = Array.from(list, (value) => field.operand(value) as number);
    return name === 'domain' ? cells.sort((a, b) => a - b) : cells;
  };
  if (WAYS.filter((way) => given[way] !== undefined).length !== 1)
    refuse(`bins take one of ${WAYS.join(', ')}`);

  if (edges !== undefined) {
    const cells = ascending(edges, 'edges');
    if (given.domain || cells.some((cell, i) => i > 0 && cell <= cells[i - 1]))
      refuse('edges must rise, and need no domain');
    return { edges: cells };
  }
  const domain = given.domain ? (ascending(given.domain, 'domain') as [number, number]) : undefined;
  if (domain && (domain.length !== 2 || !domain.every(Number.isFinite)))
    refuse('domain takes two finite values');
  if (step !== undefined) {
    return Number.isFinite(step) && (step as number) > 0
      ? { step: step as number, domain }
      : refuse('step must be above 0');
  }
  if (count !== undefined) {
    if (!Number.isInteger(count) || (count as number) < 1) refuse('count must be a whole number from 1 up');
    checkLimit('bins', count as number, 'bins');
    return { count: count as number, domain };
  }
  if (field.column.kind !== 'date')
    fail('WRONG_COLUMN_TYPE', `interval needs a date column, which ${field.label} is not.`);
  if (!INTERVALS.includes(interval as Interval)) refuse(`interval is one of ${INTERVALS.join(', ')}`);
  return { interval: interval as Interval, timeZone: checkTimeZone(timeZone), domain };
}

const knownZones = new Set<unknown>(['UTC']);

function checkTimeZone(timeZone: unknown): string {
  if (knownZones.has(timeZone)) return timeZone as string;
  try {
    const { timeZone: canonical } = new Intl.DateTimeFormat('en', {
      timeZone: timeZone as string,
    }).resolvedOptions();
    knownZones.add(canonical);
    return canonical;
  } catch (cause) {
    return fail('INVALID_VALUE', `${show(timeZone)} is not an IANA time zone, such as "Europe/Paris".`, {
      cause,
    });
  }
}
