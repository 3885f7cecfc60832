import type { Query } from 'rx-sluice';
import { fromCheckboxes, fromControl, fromRange, fromSelect, fromText } from 'rx-sluice/dom';
import { Subject } from 'rxjs';
import type { Item, schema } from '../wide/rows.js';
import type { Items, Work } from './work.js';

interface Control<E extends Element> {
  html: string;
  edit: (element: E, i: number) => void;
  query: (items: Items, element: E) => Query<typeof schema>;
  test: (element: E) => (item: Item) => boolean;
}

function countOf(items: Item[], test: (item: Item) => boolean): number {
  let count = 0;
  for (const item of items) if (test(item)) count++;
  return count;
}

/** From a control's event to the number of matching rows. */
function counting<E extends Element>({ html, edit, query, test }: Control<E>): Work {
  let count = 0;
  const stepIn = (root: HTMLElement, listen: (element: E) => void) => {
    root.innerHTML = html;
    const element = root.firstChild as E;
    listen(element);
    return (i: number): number => {
      edit(element, i);
      element.dispatchEvent(new Event('input', { bubbles: true }));
      return count;
    };
  };
  return {
    sluice: (items, root, held) =>
      stepIn(root, (element) =>
        held.add(
          query(items, element)
            .count$()
            .subscribe((now) => (count = now)),
        ),
      ),
    byHand: (items, root) =>
      stepIn(root, (element) =>
        element.addEventListener('input', () => (count = countOf(items, test(element)))),
      ),
  };
}

const shops = (count: number, html: (shop: string) => string): string =>
  Array.from({ length: count }, (_, i) => html(`shop ${i}`)).join('');

export const controls: Record<string, Work> = {
  fromRange: counting<HTMLInputElement>({
    html: '<input type=range max=1000>',
    edit: (slider, i) => (slider.valueAsNumber = 300 + i),
    query: (items, slider) => items.range('bonus', fromRange(slider)),
    test:
      ({ valueAsNumber: least }) =>
      ({ bonus }) =>
        bonus !== null && bonus >= least,
  }),
  'fromCheckboxes, 200 boxes': counting<HTMLElement>({
    html: `<div>${shops(200, (shop) => `<input type=checkbox value="${shop}">`)}</div>`,
    edit: ({ children }, i) => ((children[i] as HTMLInputElement).checked = true),
    query: (items, boxes) => items.category('shop', fromCheckboxes(boxes)),
    test(boxes) {
      const ticked = new Set(
        Array.from(boxes.querySelectorAll<HTMLInputElement>(':checked'), (box) => box.value),
      );
      return ({ shop }) => ticked.has(shop);
    },
  }),
  'fromSelect, 1,000 options': counting<HTMLSelectElement>({
    html: `<select>${shops(1000, (shop) => `<option>${shop}`)}</select>`,
    edit: (menu, i) => (menu.selectedIndex = i),
    query: (items, menu) => items.category('shop', fromSelect(menu)),
    test:
      ({ value }) =>
      ({ shop }) =>
        shop === value,
  }),
  fromText: counting<HTMLInputElement>({
    html: '<input>',
    edit: (box, i) => (box.value = `user${i * 3}@example.com`),
    query: (items, box) => items.category('email', fromText(box)),
    test:
      ({ value }) =>
      ({ email }) =>
        email === value,
  }),
  fromControl: {
    sluice(items, _, held) {
      const valueChanges = new Subject<number>();
      let count = 0;
      const counts$ = items.where({ tier: fromControl({ value: 2, valueChanges }) }).count$();
      held.add(counts$.subscribe((now) => (count = now)));
      return (i) => (valueChanges.next(i % 3), count);
    },
    byHand: (items) => (i) => countOf(items, ({ tier }) => tier === i % 3),
  },
};
