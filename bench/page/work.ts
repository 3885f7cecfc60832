import type { Table } from 'rx-sluice';
import type { Subscription } from 'rxjs';
import type { Item, schema } from '../wide/rows.js';

export type Items = Table<typeof schema>;

/** Does step `i`, and returns a number that depends on what the page then shows. */
export type Step = (i: number) => number;

/** One job done in two ways. Each builds its page in `root`, outside the timing, and adds its clean-up to `held`. */
export interface Work {
  sluice(items: Items, root: HTMLElement, held: Subscription): Step;
  byHand(items: Item[], root: HTMLElement, held: Subscription): Step;
}

export type Shown = Pick<Item, 'id' | 'email' | 'score'>;

export const labelOf = ({ id, email, score }: Shown): string => `${id} ${email} ${score}`;

export const byScore = (a: Shown, b: Shown): number => a.score - b.score;

/** Depends on a list's first and last items, and takes no time. */
export function digestOf(list: Element): number {
  return parseInt(list.firstChild?.textContent ?? '0') + 7 * parseInt(list.lastChild?.textContent ?? '0');
}

/** A lower bound of `score` that takes a few rows off the head of the list in each step. */
export const boundAt = (i: number, rows: number): number => 0.25 + ((i % 100) * 3) / rows;
