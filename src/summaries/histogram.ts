import type { BinRule } from '../query/bins.js';
import type { HistogramRead } from '../query/reads.js';
import type { Field } from '../schema/field.js';
import { equal } from '../schema/values.js';
import { partitionPoint } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import type { NumberColumn } from '../storage/columns.js';
import { Dictionary } from '../storage/dictionary.js';
import type { NumberVector } from '../storage/number-vector.js';
import { Aggregates } from './aggregates.js';
import { edgesOver, type Scale, scaleOf } from './edges.js';
import { Extreme } from './extreme.js';
import { type Assignment, type Grouping, groupsFor, ONE_GROUP, remembered } from './grouping.js';
import { chunkValues } from './measure.js';
import { type Scope, UNCHANGED, type View } from './scope.js';

const OUTSIDE = 1;

/** A group per bin, named by its lower edge, so that the row of bins can grow or shrink without a recount. */
class BinGrouping implements Grouping {
  edges: readonly number[] = [];
  groupOfBin: readonly number[] = [];
  private readonly vector: NumberVector;
  private readonly domain: readonly number[];
  private readonly lowerEdges = new Dictionary();

  constructor(vector: NumberVector, domain: readonly number[] = [-Number.MAX_VALUE, Number.MAX_VALUE]) {
    this.vector = vector;
    this.domain = domain;
    this.lowerEdges.intern('outside');
  }

  get size(): number {
    return this.lowerEdges.size;
  }

  cover(edges: readonly number[]): void {
    this.edges = edges;
    this.groupOfBin = edges.slice(0, -1).map((edge) => this.lowerEdges.intern(edge));
  }

  assign(slots: Slots): Assignment {
    const { edges, groupOfBin } = this;
    const [low, high] = [this.domain[0], this.domain[this.domain.length - 1]];
    const lastBin = groupOfBin.length - 1;
    const binsPerUnit = groupOfBin.length / (edges[lastBin + 1] - edges[0]);
    this.vector.gather(slots, chunkValues);
    const groups = groupsFor(slots);
    for (let i = 0; i < slots.length; i++) {
      const value = chunkValues[i];
      if (!(value >= low && value <= high)) {
        groups[i] = OUTSIDE;
        continue;
      }
      let bin = Math.min(lastBin, Math.max(0, ((value - edges[0]) * binsPerUnit) | 0));
      if (value < edges[bin] || value >= edges[bin + 1]) bin = binOf(edges, value);
      groups[i] = groupOfBin[bin];
    }
    return { slots, groups };
  }
}

function binOf(edges: readonly number[], value: number): number {
  return partitionPoint(1, edges.length - 1, (edge) => edges[edge] <= value) - 1;
}

/** Gives the least and greatest finite values of a column in the whole table; none if it has none. */
function extentReader(scope: Scope, field: Field, vector: NumberVector): () => number[] {
  const { extents, store } = scope.catalog;
  const ends = [new Extreme(vector, 1, true), new Extreme(vector, -1, true)];
  const tally = scope.tallyTable(ONE_GROUP, ends);
  return () => {
    if (extents.get(field)?.version !== store.version) {
      tally.refresh();
      const extent = tally.counts[0] > 0 ? ends.flatMap((end) => end.figureOf(0) ?? []) : [];
      extents.set(field, { version: store.version, extent });
    }
    return extents.get(field)!.extent;
  };
}

export function histogramView(scope: Scope, read: HistogramRead): View {
  const { store } = scope.catalog;
  const field = store.fields.get(read.column);
  const { vector } = store.column<NumberColumn>(field);
  const { decode } = field.column.codec;
  const readExtent = extentReader(scope, field, vector);

  const start = (rule: BinRule, scale: Scale | undefined) => {
    const grouping = new BinGrouping(vector, rule.edges ?? rule.domain);
    const aggregates = new Aggregates(store, read.aggregates);
    const tally = scope.tally(scope.isLive ? remembered(store, grouping) : grouping, aggregates.measures);
    return { rule, scale, grouping, aggregates, tally, extent: undefined as readonly number[] | undefined };
  };
  let state: ReturnType<typeof start> | undefined;

  return () => {
    const rule = scope.read(read.bins);
    const extent = rule.edges ?? rule.domain ?? readExtent();
    let hasNewEdges = false;
    if (state?.rule !== rule || !equal(extent, state.extent)) {
      const [min, max] = extent;
      const scale = rule.edges || extent.length === 0 ? undefined : scaleOf(field, rule, min, max);
      if (state?.rule !== rule || !equal(scale, state.scale)) state = start(rule, scale);
      const { edges } = state.grouping;
      hasNewEdges = !(min >= edges[0] && min < edges[1] && max >= edges.at(-2)! && max < edges.at(-1)!);
      if (hasNewEdges)
        state.grouping.cover(scale ? edgesOver(field, scale, min, max, rule.domain !== undefined) : extent);
      state.extent = extent;
    }

    const { grouping, aggregates, tally } = state;
    if (!tally.refresh() && !hasNewEdges) return UNCHANGED;
    const { counts } = tally;
    const { edges } = grouping;
    const { groupOfBin } = grouping;
    const bins = new Array<object>(groupOfBin.length);
    let x1 = decode && edges.length > 0 ? decode(edges[0] as never) : edges[0];
    for (let bin = 0; bin < bins.length; bin++) {
      const group = groupOfBin[bin];
      const count = group < counts.length ? counts[group] : 0;
      const x0 = x1;
      x1 = decode ? decode(edges[bin + 1] as never) : edges[bin + 1];
      bins[bin] =
        read.aggregates.length > 0 ? aggregates.addTo({ x0, x1, count }, group, count) : { x0, x1, count };
    }
    return bins;
  };
}
