import type { BinRule } from '../query/bins.js';
import type { HistogramRead } from '../query/reads.js';
import type { Bin } from '../query/results.js';
import type { Field } from '../schema/field.js';
import { equal } from '../schema/values.js';
import type { NumberColumn } from '../storage/columns.js';
import type { NumberVector } from '../storage/number-vector.js';
import { blankFor } from '../storage/object-maker.js';
import { Aggregates } from './aggregates.js';
import { BinGrouping } from './bin-grouping.js';
import { edgesOver, type Scale, scaleOf } from './edges.js';
import { Extreme } from './extreme.js';
import { type Grouping, ONE_GROUP } from './grouping.js';
import { RememberedGrouping } from './remembered-grouping.js';
import { type Scope, UNCHANGED, type View } from './scope.js';

/** Gives the least and greatest finite values of a column in the whole table; none if it has none. */
function extentReader(scope: Scope, field: Field, vector: NumberVector): () => number[] {
  const { extents, store } = scope.catalog;
  const ends = [new Extreme(vector, 1, true), new Extreme(vector, -1, true)];
  const tally = scope.tallyTable(ONE_GROUP, ends);
  const measure = (): number[] => {
    tally.refresh();
    return tally.counts[0] > 0 ? ends.flatMap((end) => end.figureOf(0) ?? []) : [];
  };
  return () => {
    if (extents.get(field)?.version !== store.version) {
      // One plain pass is the quickest start. After a write, following deltas is the cheaper way.
      const isPlain = !extents.has(field) && store.size === store.length;
      extents.set(field, { version: store.version, extent: isPlain ? vector.extent() : measure() });
    }
    return extents.get(field)!.extent;
  };
}

export function histogramView(scope: Scope, read: HistogramRead): View {
  const { store } = scope.catalog;
  const field = store.fields.get(read.column);
  const { vector } = store.column<NumberColumn>(field);
  const readExtent = extentReader(scope, field, vector);

  const start = (rule: BinRule, scale: Scale | undefined) => {
    const bins = new BinGrouping(vector, rule.edges ?? rule.domain);
    const grouping: Grouping = scope.isLive ? new RememberedGrouping(store, bins) : bins;
    const aggregates = new Aggregates(store, read.aggregates);
    return { rule, scale, bins, grouping, aggregates, tally: scope.tally(grouping, aggregates.measures) };
  };
  let state: ReturnType<typeof start> | undefined;
  let covered: readonly number[] | undefined;
  let shownEdges: unknown[] = [];

  /** Says whether the edges have changed. */
  const cover = (rule: BinRule, extent: readonly number[]): boolean => {
    const [min, max] = (covered = extent);
    const scale = rule.edges || extent.length === 0 ? undefined : scaleOf(field, rule, min, max);
    const kept = state?.rule === rule && equal(scale, state.scale) ? state : undefined;
    const old = kept?.bins.edges;
    if (old && min >= old[0] && min < old[1] && max >= old.at(-2)! && max < old.at(-1)!) return false;
    const edges = scale ? edgesOver(field, scale, min, max, rule.domain !== undefined) : extent;
    kept?.bins.cover(edges);
    // A row that is about to leave may lie beyond the new edges, so its group must be on record.
    if (!kept?.grouping.stored?.()) (state = start(rule, scale)).bins.cover(edges);
    shownEdges = edges.map((edge) => field.decode(edge));
    return true;
  };

  return () => {
    const rule = scope.read(read.bins);
    const extent = rule.edges ?? rule.domain ?? readExtent();
    const hasNewEdges = (state?.rule !== rule || !equal(extent, covered)) && cover(rule, extent);
    const { bins, aggregates, tally } = state!;
    if (!tally.refresh() && !hasNewEdges) return UNCHANGED;
    if (field.column.codec.decode) renewDecoded(field, shownEdges, bins.edges);
    const result = listBins(shownEdges, bins.groupOfBin, tally.counts);
    if (read.aggregates.length === 0) return result;
    return result.map((bin, i) => aggregates.addTo(bin, bins.groupOfBin[i], bin.count));
  };
}

/** A `Date` is slow to make, so results share one until a subscriber changes it. Other objects are made anew. */
function renewDecoded(field: Field, shown: unknown[], edges: Float64Array): void {
  for (let i = 0; i < shown.length; i++) {
    const edge = shown[i];
    if (!(edge instanceof Date) || edge.getTime() !== edges[i]) shown[i] = field.decode(edges[i]);
  }
}

// Not a literal: where its first objects live long, V8 puts all later ones in its slow old generation.
const Entry = blankFor<Bin<unknown>>(3);

function listBins(edges: readonly unknown[], groupOfBin: Int32Array, counts: Int32Array): Bin<unknown>[] {
  const bins = new Array<Bin<unknown>>(groupOfBin.length);
  for (let bin = 0; bin < bins.length; bin++) {
    const group = groupOfBin[bin];
    const entry = (bins[bin] = new Entry());
    entry.x0 = edges[bin];
    entry.x1 = edges[bin + 1];
    entry.count = group < counts.length ? counts[group] : 0;
  }
  return bins;
}
