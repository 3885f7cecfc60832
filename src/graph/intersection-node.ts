import type { Engine, Spanned } from '../match/matcher.js';
import { Gesture } from './gesture.js';
import { LeafNode } from './leaf-node.js';
import type { Node } from './node.js';
import { OperatorNode } from './operator-node.js';

/** Below this many rows, running the graph costs no more than setting up a gesture. */
const GESTURE_ROWS = 4096;

/** A chain of predicates, flattened into one node. It notices when a single one of them keeps moving. */
export class IntersectionNode extends OperatorNode {
  private mover: Node | undefined = undefined;
  private moves = 0;
  private current: Gesture | undefined = undefined;
  private currentAt = 0;

  constructor(engine: Engine, rows: Node, operands: readonly Node[]) {
    super(engine, rows, 'and', operands);
  }

  override mark(child?: Node): void {
    // A write marks `rows` as well as the leaves, and is no move of theirs.
    if (child !== this.mover || this.rows.isMarkedInThisWave) {
      this.mover = this.rows.isMarkedInThisWave ? undefined : child;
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
    if (store.length < GESTURE_ROWS || !(mover instanceof LeafNode)) return undefined;
    if (moves === this.currentAt) return this.current;

    const { matcher } = mover;
    const placement = mover.placement(this.current?.index);
    if (placement?.index !== this.current?.index) {
      const others = this.operands.filter((operand) => operand !== mover);
      this.current = placement && new Gesture(store, placement.index, others);
    }
    if (placement) this.current!.moveTo(matcher, placement.spans);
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
