import { checkNumber, checkOptions } from './options.js';
import type { Layout } from './types.js';

/** How a record is used. `reads` and `updates` decay, so they describe the recent past. */
export interface Usage {
  /** The layout that it has now. A new record starts as `'embed'`. */
  readonly layout: Layout;
  /** How many records link to it. */
  readonly links: number;
  /** How often it was read through a link. */
  readonly reads: number;
  readonly updates: number;
  /** The length of its JSON. */
  readonly size: number;
  /** What one update costs per copy on this back end, where one read by reference costs 1. */
  readonly copyCost: number;
  /**
   * The load since the policy last moved it, or `Infinity`. An update counts 1, and so do as many reads as
   * cost the same.
   */
  readonly stay: number;
}

/** Chooses a record's layout. It must be pure: it is called often, and by any process. */
export type Policy = (usage: Usage) => Layout;

export interface CostPolicyOptions {
  /** How many times cheaper the other layout must be. 2 unless given. */
  readonly hysteresis?: number;
  /** The least `stay` before a record moves again. 2 unless given. */
  readonly minStay?: number;
  /** Longer records are never copied. 16,384 characters unless given. */
  readonly maxSize?: number;
}

/**
 * The default policy: embedding pays for every copy on each update, and referencing for every read.
 *
 * @example
 * await openStore(schemas, { policy: costPolicy({ hysteresis: 4 }) });
 */
export function costPolicy(options: CostPolicyOptions = {}): Policy {
  checkOptions(options, ['hysteresis', 'minStay', 'maxSize'], 'costPolicy');
  const { hysteresis = 2, minStay = 2, maxSize = 16_384 } = options;
  checkNumber(hysteresis, 'hysteresis', 1);
  checkNumber(minStay, 'minStay', 0);
  checkNumber(maxSize, 'maxSize', 0);

  return ({ layout, links, reads, updates, size, copyCost, stay }) => {
    if (size > maxSize) return 'reference';
    if (stay < minStay) return layout;
    const perUpdate = links * copyCost;
    if (layout === 'embed') return updates * perUpdate > hysteresis * reads ? 'reference' : 'embed';
    // Making the copies is half of an update's work, and the reads must have been worth that too.
    return reads > hysteresis * updates * perUpdate + perUpdate / 2 ? 'embed' : 'reference';
  };
}
