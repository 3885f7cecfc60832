import type { Catalog } from '../indexes/catalog.js';
import type { Engine } from '../match/matcher.js';
import { sortFirst } from '../sets/arrays.js';
import { Node } from './node.js';

/** The table's live rows. Every other node reads it, so a write is one more delta. */
export class RowsNode extends Node {
  readonly kind = 'table';

  constructor(engine: Engine) {
    super(engine, []);
  }

  protected refresh({ store }: Catalog, isFresh: boolean): void {
    const set = this.begin();
    const { touched, touchedCount, live, wordCount } = store;
    if (isFresh || touchedCount < 0) set.assignWords(live, 0, wordCount);
    else {
      sortFirst(touched, touchedCount);
      set.reserve(touchedCount);
      // A word that is listed twice differs only the first time.
      for (let i = 0; i < touchedCount; i++) set.assign(touched[i], live[touched[i]]);
    }
    store.touchedCount = 0;
    this.end();
  }
}
