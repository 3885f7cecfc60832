import { combine, type Schema } from 'rx-sluice';
import { renderList } from 'rx-sluice/dom';
import { BehaviorSubject, type Observable } from 'rxjs';
import { button, h } from '../shared/element.js';
import { formatWindow } from '../shared/format.js';
import type { FileQuery } from './open-file.js';

const PAGE = 10;

function cellText(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  if (typeof value === 'string' || value === null) return value ?? '';
  if (typeof value === 'number') return String(value);
  // Parquet's 64-bit integers are bigints, which JSON refuses.
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'bigint' ? String(part) : part));
}

/** The rows of a query, a page at a time. It returns to the first page when `refiltered$` emits. */
export function pagedList(query: FileQuery, schema: Schema, refiltered$: Observable<unknown>): HTMLElement {
  const offset$ = new BehaviorSubject(0);
  refiltered$.subscribe(() => offset$.next(0));

  // A disabled button would lose the focus on the last page.
  const [previous, next] = Object.entries({ Previous: -PAGE, Next: PAGE }).map(([label, step]) => {
    const turn = button(label, () => turn.ariaDisabled === 'true' || offset$.next(offset$.value + step));
    return turn;
  });
  const position = h('output', { 'aria-label': 'Position' });
  combine({ offset: offset$, count: query.count$() }).subscribe(({ offset, count }) => {
    position.textContent = formatWindow(offset, PAGE, count);
    previous.ariaDisabled = String(offset === 0);
    next.ariaDisabled = String(offset + PAGE >= count);
  });

  const names = Object.keys(schema);
  const cell = (tag: 'th' | 'td', name: string, text: string): HTMLElement =>
    h(tag, { class: schema[name].family }, text);
  const body = h('tbody');
  const create = (row: Record<string, unknown>): HTMLElement =>
    h('tr', {}, ...names.map((name) => cell('td', name, cellText(row[name]))));
  query.offset(offset$).limit(PAGE).changes$().subscribe(renderList(body, { create }));

  const head = h('thead', {}, h('tr', {}, ...names.map((name) => cell('th', name, name))));
  const grid = h(
    'div',
    { class: 'scrolls', role: 'region', 'aria-label': 'Rows', tabindex: 0 },
    h('table', { class: 'grid' }, head, body),
  );
  return h('div', { class: 'card stack' }, h('div', { class: 'row' }, previous, next, position), grid);
}
