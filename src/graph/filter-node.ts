import type { Catalog } from '../indexes/catalog.js';
import { compile } from '../match/compile.js';
import type { Engine } from '../match/matcher.js';
import type { Term } from '../query/term.js';
import type { Feed } from '../reactive/feed.js';
import { grown } from '../sets/arrays.js';
import { type Bits, keptOf, NO_SLOTS } from '../sets/bits.js';
import { Cursor, Node } from './node.js';

/** A user's function. It sees only the rows of its guard, and each version of a row at most once. */
export class FilterNode extends Node {
  readonly kind = 'filter';
  private readonly guard: Cursor;
  private readonly input: Feed<Term>;
  /** The term that `asked` and `passed` remember the answers of. */
  private remembered: Term | undefined = undefined;
  private asked: Bits = NO_SLOTS;
  private passed: Bits = NO_SLOTS;
  /** Whether `set` lags by more than the guard's delta, as after a throw. */
  private lags = true;

  constructor(engine: Engine, guard: Node, term: Term) {
    super(engine, [guard]);
    this.guard = new Cursor(guard);
    this.input = this.feed(term.op === 'input' ? term.param : { value: term });
  }

  protected refresh(catalog: Catalog, isFresh: boolean): void {
    const term = this.input.value;
    if (isFresh || term !== this.remembered) {
      this.remembered = term;
      this.asked = this.passed = NO_SLOTS;
      this.lags = true;
    }
    if (term.op !== 'off') this.follow(catalog, term);
    this.switchOff(term.op === 'off');
  }

  private follow(catalog: Catalog, term: Term): void {
    const { wordCount } = catalog.store;
    const change = this.guard.advance();
    this.set.bits = grown(this.set.bits, wordCount);
    if (change === 'none' && !this.lags) return;

    const { bits: guard, words, changes } = this.guard.node.set;
    const isWhole = this.lags || change === 'whole';
    const count = isWhole ? wordCount : changes;
    const asked = (this.asked = grown(this.asked, wordCount));
    const passed = (this.passed = grown(this.passed, wordCount));
    const matcher = compile(catalog, term);
    this.lags = true;
    for (let i = 0; i < count; i++) {
      const word = isWhole ? i : words[i];
      const unasked = guard[word] & ~asked[word];
      if (unasked === 0) continue;
      passed[word] |= keptOf(unasked, word, (slot) => matcher.test(slot));
      asked[word] |= unasked;
    }
    this.lags = false;

    const set = this.begin();
    set.reserve(count);
    for (let i = 0; i < count; i++) {
      const word = isWhole ? i : words[i];
      set.assign(word, guard[word] & passed[word]);
    }
    this.end();
  }
}
