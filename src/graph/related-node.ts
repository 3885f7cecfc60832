import type { Catalog } from '../indexes/catalog.js';
import { choiceMatcher } from '../match/compile.js';
import type { Engine, Matcher } from '../match/matcher.js';
import { withTail } from '../match/scalar-matcher.js';
import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import { filterSlots } from '../sets/arrays.js';
import { has, type Slots } from '../sets/bits.js';
import { Cursor, type Node } from './node.js';
import { PredicateNode } from './predicate-node.js';

/** The rows that name a row of another node. It looks only at the rows of the keys that came or went. */
export class RelatedNode extends PredicateNode {
  readonly kind = 'related';
  override readonly columns: readonly string[];
  private readonly field: Field;
  private readonly target: Cursor;
  private readonly keys = new Set<Scalar>();

  constructor(engine: Engine, rows: Node, column: string, target: Node) {
    super(engine, [...new Set([rows, target])]);
    this.columns = [column];
    this.field = engine.fields.get(column);
    this.target = new Cursor(target);
  }

  protected refresh(catalog: Catalog, isFresh: boolean): void {
    const toggled = this.followTarget();
    const matcher = choiceMatcher(catalog, this.field, this.keys);
    if (isFresh) this.retest(catalog, matcher, 0);
    else if (toggled.size > 0) this.toggleKeys(catalog, matcher, toggled);
    else if (this.tested < catalog.store.length) this.retest(catalog, matcher, this.tested);
    this.switchOff(this.target.node.isOff);
  }

  /** Updates `keys`, and returns those that entered or left it. */
  private followTarget(): Set<Scalar> {
    const change = this.target.advance();
    const { set, engine } = this.target.node;
    const toggled = new Set<Scalar>(change === 'whole' ? this.keys : []);
    // The key of an updated row leaves and enters, which comes to nothing.
    const toggle = (slots: Slots): void => {
      for (let i = 0; i < slots.length; i++) {
        const key = engine.catalog.store.keyCell(slots[i]);
        if (!toggled.delete(key)) toggled.add(key);
      }
    };
    if (change === 'whole') set.each(toggle);
    else if (change === 'delta') {
      set.eachChanged(-1, toggle);
      set.eachChanged(1, toggle);
    }
    for (const key of toggled) if (!this.keys.delete(key)) this.keys.add(key);
    return toggled;
  }

  private toggleKeys(catalog: Catalog, matcher: Matcher, toggled: ReadonlySet<Scalar>): void {
    const affected = choiceMatcher(catalog, this.field, toggled);
    const index =
      toggled.size < catalog.store.length >> 5 ? affected.spanned?.sorted.forControl() : undefined;
    if (index && this.tested >= index.covered)
      return this.toggleSpans(catalog, matcher, index, affected.spanned!.spans(index));

    // A row with tags may be held by another of its keys, so it is tested and not just toggled.
    const candidates = affected.spanned ? undefined : affected.candidates?.(catalog.store.length >> 3);
    if (!candidates) return this.retest(catalog, matcher, 0);
    const { tested } = this;
    const suspects = withTail(
      [filterSlots(candidates, (slot) => slot < tested)],
      tested,
      catalog.store.length,
    );
    const set = this.begin();
    set.toggleSlots([filterSlots(suspects, (slot) => has(set.bits, slot) !== matcher.test(slot))]);
    this.end();
    this.tested = catalog.store.length;
  }
}
