import type { Engine, Spanned } from '../match/matcher.js';
import { giveBack } from '../sets/pool.js';
import { Gesture } from './gesture.js';
import { LeafNode } from './leaf-node.js';
import type { Node } from './node.js';
import { combined, OperatorNode } from './operator-node.js';

/** One control must move this often in a row, on a table at least this large, to count as a gesture. */
const GESTURE_MOVES = 3;
const GESTURE_ROWS = 4096;

/** A chain of predicates, flattened into one node. It notices when a single one of them keeps moving. */
export class IntersectionNode extends OperatorNode {
  private mover: Node | undefined;
  private moves = 0;
  private current: Gesture | undefined;
  private currentAt = 0;

  constructor(engine: Engine, rows: Node, operands: readonly Node[]) {
    super(engine, rows, 'and', operands);
  }

  override mark(child?: Node): void {
    // A write marks `rows` as well as the leaves, so it always ends a gesture.
    if (child !== this.mover) {
      this.mover = child;
      this.moves = this.currentAt = 0;
      this.current = undefined;
    }
    this.moves++;
    super.mark(child);
  }

  /** The gesture under way, brought up to this step without pulling the node. */
  gesture(): Gesture | undefined {
    const { mover, moves } = this;
    const { store } = this.engine.catalog;
    if (moves < GESTURE_MOVES || store.length < GESTURE_ROWS || !(mover instanceof LeafNode))
      return undefined;
    if (moves === this.currentAt) return this.current;

    const { matcher } = mover;
    const index = matcher ? matcher.spanned?.sorted.forControl() : this.current?.index;
    if (index !== this.current?.index) {
      const others = this.children.filter((child) => child !== mover);
      for (const other of others) other.pull();
      const on = others.filter((other) => !other.isOff).map((other) => other.set.bits);
      const rest = combined('and', this.rows.set.bits, on, store.wordCount);
      this.current = index && new Gesture(store, index, rest.slice(0, store.wordCount));
      giveBack(rest);
    }
    this.current?.moveTo(matcher);
    this.currentAt = moves;
    return this.current;
  }

  /** The predicates on sorted indexes that every row of the result passes. */
  bounds(): (Spanned | undefined)[] {
    return this.operands.map((operand) =>
      operand instanceof LeafNode ? operand.matcher?.spanned : undefined,
    );
  }
}
