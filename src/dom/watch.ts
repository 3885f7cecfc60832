import { distinctUntilChanged, fromEvent, map, merge, Observable, of } from 'rxjs';
import { batch } from '../reactive/batch.js';
import { equal } from '../schema/values.js';

export const EDITS: readonly string[] = ['input', 'change'];

/** Where events about the nodes end up: their documents, and the shadow or detached trees that hold them. */
export function rootsOf(nodes: readonly Node[]): Node[] {
  return [...new Set(nodes.flatMap((node) => [node.ownerDocument ?? node, node.getRootNode()]))];
}

export function events(
  targets: readonly EventTarget[],
  types: readonly string[],
  options: EventListenerOptions = {},
): Observable<Event> {
  return merge(...targets.flatMap((target) => types.map((type) => fromEvent(target, type, options))));
}

export function mutations(nodes: readonly Node[], attributeFilter: string[]): Observable<void> {
  return new Observable((subscriber) => {
    const observer = new MutationObserver(() => subscriber.next());
    for (const node of nodes) observer.observe(node, { subtree: true, childList: true, attributeFilter });
    return () => observer.disconnect();
  });
}

const awaitingReset = new Set<() => void>();

/**
 * A form changes its controls only after its reset event, and silently. So does a browser that restores a page.
 * All controls are then read in one step.
 */
function resets(nodes: readonly Node[]): Observable<void> {
  return new Observable((subscriber) => {
    const notify = (): void => subscriber.next();
    const windows = nodes.flatMap((node) => node.ownerDocument?.defaultView ?? []);
    const causes = merge(events(rootsOf(nodes), ['reset'], { capture: true }), events(windows, ['pageshow']));
    return causes.subscribe(() => {
      // After a click on a reset button, a microtask would run too early.
      if (awaitingReset.size === 0) setTimeout(finishReset);
      awaitingReset.add(notify);
    });
  });
}

function finishReset(): void {
  const waiting = [...awaitingReset];
  awaitingReset.clear();
  batch(() => waiting.forEach((notify) => notify()));
}

/** What `read` gives now, and whenever a hint or a reset of the nodes' form finds it changed. */
export function watch<T>(nodes: readonly Node[], hints: Observable<unknown>, read: () => T): Observable<T> {
  return merge(hints, resets(nodes), of(undefined)).pipe(
    map(read),
    distinctUntilChanged((a, b) => equal(a, b)),
  );
}
