import type { SearchIndex, SearchIndexDefinition } from '../query/define-index.js';
import { fail, show } from '../schema/errors.js';
import type { AnyRow } from '../schema/row-encoder.js';
import { grown } from '../sets/arrays.js';
import { type Bits, has, lowestBit, NO_SLOTS, toggle } from '../sets/bits.js';
import { Projection } from '../storage/projection.js';
import type { Store } from '../storage/store.js';

/** Keeps a user's search structure in step with a store. Its ids are slots, and it hears of writes when asked. */
export class CustomIndex {
  private readonly store: Store;
  private readonly name: string;
  private readonly structure: SearchIndex<never, AnyRow>;
  private readonly projection: Projection;
  private held: Bits = NO_SLOTS;
  private version = -1;

  constructor(store: Store, definition: SearchIndexDefinition) {
    this.store = store;
    this.name = definition.name;
    this.structure = definition.create();
    this.projection = Projection.of(store, definition.columns);
  }

  search(input: unknown): Bits {
    this.catchUp();
    const found = new Int32Array(this.store.wordCount);
    for (const id of this.structure.search(input as never)) {
      if (!Number.isInteger(id) || id < 0 || id >= this.store.length) {
        fail(
          'INVALID_VALUE',
          `The index ${show(this.name)} returned ${show(id)}, which is not an id that it was given.`,
        );
      }
      found[id >> 5] |= 1 << id;
    }
    return found;
  }

  private catchUp(): void {
    const { live, wordCount, version } = this.store;
    if (version === this.version) return;
    const held = (this.held = grown(this.held, wordCount));
    for (let word = 0; word < wordCount; word++) {
      for (let rest = held[word] ^ live[word]; rest !== 0; rest &= rest - 1) {
        const slot = (word << 5) + lowestBit(rest);
        this.structure[has(live, slot) ? 'add' : 'remove'](slot, this.projection.row(slot));
        toggle(held, slot);
      }
    }
    this.version = version;
  }
}
