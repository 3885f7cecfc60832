import type { Catalog } from '../indexes/catalog.js';
import type { Engine } from '../match/matcher.js';
import { Node } from './node.js';

/** The table's live rows. Every other node reads it, so a write is one more delta. */
export class RowsNode extends Node {
  readonly kind = 'table';

  constructor(engine: Engine) {
    super(engine, []);
  }

  protected refresh({ store }: Catalog, isFresh: boolean): void {
    const touched = store.takeTouched();
    this.run((set) => {
      if (isFresh || !touched) return set.assignWords(store.live, 0, store.wordCount);
      set.reserve(touched.length);
      if (touched.some((word, i) => i > 0 && word < touched[i - 1])) touched.sort((a, b) => a - b);
      // A word that is listed twice differs only the first time.
      for (const word of touched) set.assign(word, store.live[word]);
    });
  }
}
