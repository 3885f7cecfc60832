import { defer, filter, type Observable } from 'rxjs';
import { refuse } from './arguments.js';
import { EDITS, events, watch } from './watch.js';

/**
 * The text of an input or text area, or `null` while it is blank. What an input method is still composing is
 * held back until it is committed.
 *
 * @example
 * flights.text('route', fromText(searchBox));
 */
export function fromText(input: HTMLInputElement | HTMLTextAreaElement): Observable<string | null> {
  if (typeof input?.value !== 'string') refuse('fromText', 'an <input> or a <textarea>', input);
  return defer(() => {
    let composing = false;
    const isSettled = (event: Event): boolean => {
      if (event.type !== 'input') composing = event.type === 'compositionstart';
      return !composing && !(event as InputEvent).isComposing;
    };
    const edits = events([input], [...EDITS, 'compositionstart', 'compositionend']).pipe(filter(isSettled));
    return watch([input], edits, () => {
      // A form reset ends a composition without an event.
      composing = false;
      return input.value.trim() === '' ? null : input.value;
    });
  });
}
