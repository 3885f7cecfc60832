import type { Layout } from './types.js';

/**
 * Where a record's copies stand. With `'none'` there is no copy and none can appear, so only then may its data
 * change. `'filling'` and `'clearing'` are work in progress, which any process may finish.
 */
export type Phase = 'none' | 'filling' | 'full' | 'clearing';

/** A link that was made (`true`) or dropped, of which its target may not know yet. */
export type LinkChange = readonly [target: string, token: number, isMade: boolean];

export interface Counts {
  readonly reads: number;
  readonly updates: number;
  /** When the counts were taken, in epoch milliseconds. */
  readonly at: number;
  /** See `Usage`. Absent until the policy first moves the record. */
  readonly stay?: number;
}

/** All that is known of a key, apart from its data. Its JSON is part of the stored format. */
export interface State {
  /** Rises with each write, and each time that copies are allowed or withdrawn. It never repeats for a key. */
  version: number;
  /** The token of its latest links. It never repeats for a key either. */
  token: number;
  phase: Phase;
  layout: Layout;
  pin?: Layout;
  links: number;
  /** The length of the copies that it holds of other records. */
  held: number;
  counts?: Counts;
  /** A job should reconsider the layout. */
  review?: true;
  linkChanges?: readonly LinkChange[];
}

export interface Head {
  readonly state: Readonly<State>;
  /** The record as JSON, or `''` if it is deleted or not yet written. */
  readonly data: string;
}

/** The state of a key that has no entry. It names every field, so that all states have one shape. */
export function blankState(floor: number): State {
  return {
    version: floor,
    token: floor,
    phase: 'none',
    layout: 'reference',
    pin: undefined,
    links: 0,
    held: 0,
    counts: undefined,
    review: undefined,
    linkChanges: undefined,
  };
}

/** Spelt out, since every step copies a state and `Object.assign` takes several times as long. */
export function copyState(from: State, to: State = blankState(0)): State {
  to.version = from.version;
  to.token = from.token;
  to.phase = from.phase;
  to.layout = from.layout;
  to.pin = from.pin;
  to.links = from.links;
  to.held = from.held;
  to.counts = from.counts;
  to.review = from.review;
  to.linkChanges = from.linkChanges;
  return to;
}

export function isSpreading(phase: Phase): boolean {
  return phase === 'filling' || phase === 'clearing';
}

/** Whether work is outstanding. The back end lists such keys, so that no crash loses it. */
export function isDirty({ phase, review, linkChanges }: State): boolean {
  return isSpreading(phase) || review === true || linkChanges !== undefined;
}
