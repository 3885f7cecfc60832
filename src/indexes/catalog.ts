import type { SearchIndexDefinition } from '../query/define-index.js';
import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import type { CodedColumn, ScalarColumn, TagsColumn } from '../storage/columns.js';
import type { Store } from '../storage/store.js';
import { Amortised } from './amortised.js';
import { CustomIndex } from './custom-index.js';
import { type Labels, Postings } from './postings.js';
import { SortedIndex } from './sorted-index.js';
import { UniqueIndex } from './unique-index.js';
import { Words } from './words.js';

/** What a build costs, in scans of the column. */
const SORT_PRICE = 6;
const FLOAT_SORT_PRICE = 16;
const POSTINGS_PRICE = 1.5;

/** A store and its indexes, each made when it is first asked for. Compaction replaces the whole catalog. */
export class Catalog {
  readonly store: Store;
  readonly unique: Map<Field, UniqueIndex> = new Map();
  /** Finite extents of columns, with the store version that they hold for. */
  readonly extents: Map<Field, { version: number; extent: number[] }> = new Map();
  private readonly sortedIndexes: Amortised<SortedIndex>[] = [];
  private readonly labelled: { labels: Labels; postings: Amortised<Postings> }[] = [];
  private readonly customIndexes = new WeakMap<SearchIndexDefinition, CustomIndex>();

  /** The store must have no duplicates in `uniqueFields`. */
  constructor(store: Store, uniqueFields: Iterable<Field>) {
    this.store = store;
    for (const field of uniqueFields) {
      this.unique.set(field, new UniqueIndex(store, store.column(field), store.length));
    }
  }

  /** The live slot with this key cell or serial number, or -1. */
  slotOfKey(cell: Scalar): number {
    const { store } = this;
    if (store.fields.key) return this.unique.get(store.fields.key)!.find(cell);
    const slot = store.lineage.slotOfSerial(cell as number, store.length);
    return slot >= 0 && store.isLive(slot) ? slot : -1;
  }

  sorted(field: Field): Amortised<SortedIndex> {
    return (this.sortedIndexes[field.index] ??= new Amortised(
      this.store,
      this.store.column<ScalarColumn>(field).vector.isWhole ? SORT_PRICE : FLOAT_SORT_PRICE,
      (covered) => new SortedIndex(this.store.column<ScalarColumn>(field).vector, covered),
    ));
  }

  /** The tags of a tags column, or the words of a text column. */
  labels(field: Field): { labels: Labels; postings: Amortised<Postings> } {
    if (!this.labelled[field.index]) {
      const labels: Labels = field.analyzer
        ? new Words(this.store, this.store.column<CodedColumn>(field), field.analyzer)
        : { lists: this.store.column<TagsColumn>(field).lists, areWords: false, listOf: (slot) => slot };
      const postings = new Amortised(this.store, POSTINGS_PRICE, (covered) => new Postings(labels, covered));
      this.labelled[field.index] = { labels, postings };
    }
    return this.labelled[field.index];
  }

  custom(definition: SearchIndexDefinition): CustomIndex {
    if (!this.customIndexes.has(definition))
      this.customIndexes.set(definition, new CustomIndex(this.store, definition));
    return this.customIndexes.get(definition)!;
  }
}
