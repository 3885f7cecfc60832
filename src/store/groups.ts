type Serve<T, R> = (items: T[]) => Promise<R[] | void>;

const LARGEST_GROUP = 1024;

/**
 * Serves calls in groups. A group takes calls until `ready` resolves, or until it is full. An item counts as
 * `weigh(item)` calls.
 */
export function gathered<T, R>(
  serve: Serve<T, R>,
  ready: (earlier: Promise<unknown>) => Promise<unknown>,
  weigh: (item: T) => number = () => 1,
): (item: T) => Promise<R> {
  let open: { items: T[]; weight: number; results: Promise<R[] | void> } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  return (item) => {
    if (!open || open.weight >= LARGEST_GROUP) {
      const items: T[] = [];
      const results = ready(last).then(() => {
        if (open?.items === items) open = undefined;
        return serve(items);
      });
      open = { items, weight: 0, results };
      last = results.then(ignore, ignore);
    }
    open.weight += weigh(item);
    const index = open.items.push(item) - 1;
    return open.results.then((results) => results?.[index] as R);
  };
}

/** Serves one group at a time: the calls made while one is being served form the next. */
export function inGroups<T, R>(serve: Serve<T, R>): (item: T) => Promise<R> {
  return gathered(serve, (earlier) => earlier);
}

function ignore(): void {}
