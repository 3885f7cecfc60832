/** A lazy set of rows. It never changes, and what is not read of it costs nothing. */
export interface RowSet<Row, Key = unknown> extends Iterable<Row> {
  readonly size: number;
  toArray(): Row[];
  keys(): Iterable<Key>;
  /** One column, aligned with `keys()`. A number column gives a `Float64Array`, with `NaN` for missing. */
  column<C extends keyof Row & string>(
    name: C,
  ): ArrayLike<[NonNullable<Row[C]>] extends [number] ? number : Row[C]>;
}

/** What one step did to a result. */
export interface Diff<Row, Key = unknown> {
  readonly added: RowSet<Row, Key>;
  /** As the subscriber last saw them, even if since updated or deleted. */
  readonly removed: RowSet<Row, Key>;
  /** In the result before and after, with new values. */
  readonly updated: RowSet<Row, Key>;
  /** The updated rows as they were, in the same order. */
  readonly previous: RowSet<Row, Key>;
  /** In the result before and after, unchanged. */
  readonly same: RowSet<Row, Key>;
  /** The whole result, in order. A change of order alone also emits. */
  readonly current: RowSet<Row, Key>;
  /** True on a subscription's first diff: forget what was drawn. */
  readonly reset: boolean;
}

export interface Bucket<Value> {
  value: Value;
  count: number;
}

export interface Bin<Edge = number> {
  x0: Edge;
  x1: Edge;
  count: number;
}

/** A node of a query's plan. `String(node)` draws the tree. */
export interface Explanation {
  /** The same in every plan that shares the node. */
  readonly id: number;
  readonly kind: string;
  readonly columns: readonly string[];
  readonly state: 'on' | 'off' | 'pending';
  /** How many rows it lets through; `null` while pending. */
  readonly size: number | null;
  readonly runs: number;
  readonly children: readonly Explanation[];
  toString(): string;
}

function draw({ kind, columns, state, size, runs, children }: Explanation): string[] {
  const subject = columns.length > 0 ? ` ${columns.join(', ')}` : '';
  const below = children.flatMap((child, index) => {
    const [first, rest] = index === children.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return draw(child).map((line, depth) => (depth === 0 ? first : rest) + line);
  });
  return [`${kind}${subject} (${state}${size === null ? '' : `, size ${size}`}, runs ${runs})`, ...below];
}

export function explanation(node: Omit<Explanation, 'toString'>): Explanation {
  return Object.defineProperty(node, 'toString', { value: () => draw(node).join('\n') });
}
