import { LocalDiff } from '../diffs/local-diff.js';
import { RowCache } from '../diffs/row-cache.js';
import { Tracker } from '../diffs/tracker.js';
import { hasNewFirst, isVisible } from '../diffs/transition.js';
import type { GraphEngine, Lease } from '../graph/graph.js';
import type { Node } from '../graph/node.js';
import type { Catalog } from '../indexes/catalog.js';
import { firstRowOf, type Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import type { ParamReader } from '../reactive/param.js';
import { equal } from '../schema/values.js';
import { UNCHANGED, type View } from '../summaries/scope.js';
import { summaryView } from '../summaries/summary-view.js';
import { LiveTally } from '../summaries/tally.js';

/** A live read: the node that it follows, and a view that gives each new result or else `UNCHANGED`. */
export interface LiveView {
  readonly node: Node;
  readonly next: View;
}

type Entry = { count?: unknown };

function isSameResult(result: unknown, before: unknown): boolean {
  if (!Array.isArray(result) || !Array.isArray(before)) return equal(result, before);
  if (result.length !== before.length) return false;
  // Bins and buckets mostly differ in a count, which is far quicker to compare than all that they hold.
  for (let i = 0; i < result.length; i++) {
    const count = (result[i] as Entry).count;
    if (typeof count === 'number' && count !== (before[i] as Entry).count && !Number.isNaN(count))
      return false;
  }
  return equal(result, before);
}

function distinct(view: View): View {
  let last: unknown = UNCHANGED;
  return () => {
    const result = view();
    if (result === UNCHANGED || isSameResult(result, last)) return UNCHANGED;
    last = result;
    // Subscribers often sort or reverse the array that they are given.
    return Array.isArray(result) ? result.slice() : result;
  };
}

export function liveView(
  engine: GraphEngine,
  lease: Lease,
  plan: Plan,
  read: Read,
  readParam: ParamReader,
): LiveView {
  const { graph } = engine;
  if (read.kind === 'changes') {
    const node = graph.result(lease, plan);
    const tracker = new Tracker(node, plan, readParam);
    const next = (): unknown => {
      const transition = tracker.advance();
      return transition && isVisible(transition) ? new LocalDiff(transition) : UNCHANGED;
    };
    return { node, next };
  }

  if (read.kind === 'rows' || read.kind === 'first' || read.kind === 'iterate') {
    const node = graph.result(lease, read.kind === 'first' ? firstRowOf(plan) : plan, true);
    const tracker = new Tracker(node, plan, readParam);
    const cache = new RowCache();
    // A caller's own object may have been changed in place and upserted, so only its cells tell what is new.
    const isOwnObjects = engine.catalog.store.objects !== undefined && !plan.select;
    const isNews = read.kind === 'first' ? hasNewFirst : isVisible;
    const next = (): unknown => {
      const transition = tracker.advance();
      if (!transition || (isOwnObjects && !isNews(transition))) return UNCHANGED;
      const rows = cache.rowsAfter(transition);
      return read.kind === 'first' ? rows[0] : rows;
    };
    return { node, next: isOwnObjects ? next : distinct(next) };
  }

  const node = graph.result(lease, plan);
  const rows = graph.rows(lease);
  let current: { catalog: Catalog; view: View } | undefined;
  const next = (): unknown => {
    const { catalog } = engine;
    if (current?.catalog !== catalog) {
      const view = summaryView(
        {
          catalog,
          isLive: true,
          read: readParam,
          tally: (grouping, measures) => new LiveTally(node, grouping, measures),
          tallyTable: (grouping, measures) => new LiveTally(rows, grouping, measures),
        },
        plan,
        read,
      );
      current = { catalog, view };
    }
    return current.view();
  };
  return { node, next: distinct(next) };
}
