import { map, merge, type Observable } from 'rxjs';
import { type ParseOption, parserOf, refuse } from './arguments.js';
import { EDITS, events, mutations, watch } from './watch.js';

export interface SelectOptions<T, Multiple extends boolean> extends ParseOption<T> {
  /** Whether to emit an array. It follows the element by default; stating it narrows the type. */
  readonly multiple?: Multiple;
}

/**
 * The value of the chosen option, or an array of them for a `multiple` select. Emits `null` if there is none;
 * an option with an empty value counts as none.
 *
 * @example
 * flights.category('origin', fromSelect(origins)).limit(fromSelect(pageSize, { parse: Number, multiple: false }));
 */
export function fromSelect<T = string, Multiple extends boolean = boolean>(
  select: HTMLSelectElement,
  options?: SelectOptions<T, Multiple>,
): Observable<(Multiple extends true ? T[] : T) | null>;
export function fromSelect(
  select: HTMLSelectElement,
  options: SelectOptions<unknown, boolean> = {},
): Observable<unknown> {
  if (select?.localName !== 'select') refuse('fromSelect', 'a <select>', select);
  const parse = parserOf('fromSelect', options, ['multiple']);
  const hints = merge(events([select], EDITS), mutations([select], ['selected', 'value']));
  const chosen = (): string[] =>
    Array.from(select.selectedOptions, ({ value }) => value).filter((value) => value !== '');
  return watch([select], hints, chosen).pipe(
    map((values) => {
      if (values.length === 0) return null;
      return (options.multiple ?? select.multiple) ? values.map(parse) : parse(values[0]);
    }),
  );
}
