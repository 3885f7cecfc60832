import type { Query } from 'rx-sluice';
import { renderList } from 'rx-sluice/dom';
import { BehaviorSubject, type Subscription } from 'rxjs';
import type { Item, schema } from '../wide/rows.js';
import { boundAt, byScore, digestOf, labelOf, type Shown, type Work } from './work.js';

const update = (node: Element, item: Shown): string => (node.textContent = labelOf(item));

function create(item: Shown): HTMLElement {
  const node = document.createElement('li');
  update(node, item);
  return node;
}

function draw(query: Pick<Query<typeof schema>, 'changes$'>, root: HTMLElement): Subscription {
  return query.changes$().subscribe(renderList(root, { create, update }));
}

function redraw(items: Item[], root: HTMLElement): number {
  root.replaceChildren(...items.map(create));
  return digestOf(root);
}

/** The first `length` rows from a moving bound on. By hand, the rows are sorted beforehand. */
function moving(length: number, bound: (i: number, rows: number) => number): Work {
  return {
    sluice(items, root, held) {
      const [range$, rows] = [new BehaviorSubject({ gte: 0 }), items.count()];
      held.add(draw(items.range('score', range$).orderBy('score').limit(length), root));
      return (i) => (range$.next({ gte: bound(i, rows) }), digestOf(root));
    },
    byHand(items, root) {
      const sorted = [...items].sort(byScore);
      return (i) => {
        const least = bound(i, items.length);
        const start = sorted.findIndex(({ score }) => score >= least);
        return redraw(sorted.slice(start, start + length), root);
      };
    },
  };
}

/** The scores of about `length` rows, or of all in a smaller table. */
const lowest = (length: number, rows: number): number => Math.min(1, length / rows);
const below = (items: Item[], most: number): Item[] =>
  items.filter(({ score }) => score < most).sort(byScore);
const scatter = (i: number): number => (i * 0.618034) % 1;

export const lists: Record<string, Work> = {
  'renderList of 100, first draw': {
    sluice: (items, root) => () => {
      root.replaceChildren();
      draw(items.where({ tier: 1 }).limit(100), root).unsubscribe();
      return digestOf(root);
    },
    byHand: (items, root) => () => redraw(items.filter(({ tier }) => tier === 1).slice(0, 100), root),
  },
  'renderList of 100, drag': moving(100, boundAt),
  'renderList of 100, jump': moving(100, (i) => 0.8 * scatter(i)),
  'renderList of 5,000, drag': moving(5000, boundAt),
  'renderList of 1,000, reversed': {
    sluice(items, root, held) {
      const order$ = new BehaviorSubject<'asc' | 'desc'>('asc');
      held.add(
        draw(items.range('score', { lt: lowest(1000, items.count()) }).orderBy('score', order$), root),
      );
      return (i) => (order$.next(i % 2 ? 'asc' : 'desc'), digestOf(root));
    },
    byHand(items, root) {
      const shown = below(items, lowest(1000, items.length));
      return () => redraw(shown.reverse(), root);
    },
  },
  'renderList of 5,000, one row moves': {
    sluice(items, root, held) {
      const most = lowest(5000, items.count());
      const shown = items.range('score', { lt: most }).orderBy('score');
      const ids = shown.toArray().map(({ id }) => id);
      held.add(draw(shown, root));
      return (i) => (items.updateBy('id', ids[i], { score: most * scatter(i + 1) }), digestOf(root));
    },
    byHand(items, root) {
      const most = lowest(5000, items.length);
      const shown = below(items, most);
      const nodes = new Map(shown.map((item) => [item, root.appendChild(create(item))]));
      const moved = [...shown];
      return (i) => {
        const item = Object.assign(moved[i], { score: most * scatter(i + 1) });
        update(nodes.get(item)!, item);
        root.insertBefore(nodes.get(item)!, nodes.get(shown[shown.sort(byScore).indexOf(item) + 1]) ?? null);
        return digestOf(root);
      };
    },
  },
};
