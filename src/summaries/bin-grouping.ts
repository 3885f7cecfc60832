import { partitionPoint } from '../sets/arrays.js';
import type { Slots } from '../sets/bits.js';
import { Dictionary } from '../storage/dictionary.js';
import type { NumberVector } from '../storage/number-vector.js';
import { type Assignment, type Grouping, groupsFor } from './grouping.js';
import { chunkValues } from './measure.js';

const OUTSIDE = 1;

/** A group per bin, named by its lower edge, so that the row of bins can grow or shrink without a recount. */
export class BinGrouping implements Grouping {
  edges: Float64Array = new Float64Array(0);
  groupOfBin: Int32Array = new Int32Array(0);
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

  /** From now on, only values between these edges or outside the domain get their right group. */
  cover(edges: readonly number[]): void {
    this.edges = new Float64Array(edges);
    this.groupOfBin = new Int32Array(edges.slice(0, -1).map((edge) => this.lowerEdges.intern(edge)));
  }

  assign(slots: Slots): Assignment {
    const { edges, groupOfBin } = this;
    const { length } = slots;
    const bins = groupOfBin.length;
    // Signed, these are known to be numbers before the loop and are not checked within it.
    const first = +edges[0];
    const low = +this.domain[0];
    const high = +this.domain.at(-1)!;
    const binsPerUnit = bins / (edges[bins] - first);
    this.vector.gather(slots, chunkValues);
    const groups = groupsFor(slots);
    for (let i = 0; i < length; i++) {
      const value = chunkValues[i];
      const guess = ((value - first) * binsPerUnit) & 0x3fffffff;
      if (!(value >= low && value <= high)) groups[i] = OUTSIDE;
      else if (guess < bins && value >= edges[guess] && value < edges[guess + 1])
        groups[i] = groupOfBin[guess];
      else groups[i] = groupOfBin[binOf(edges, value)];
    }
    return { slots, groups };
  }
}

function binOf(edges: Float64Array, value: number): number {
  return partitionPoint(1, edges.length - 1, (edge) => edges[edge] <= value) - 1;
}
