import { arrange, canMoveIn, focusedChild } from './arrange.js';
import type { Edits } from './edits.js';

/** The children of a parent that show rows, in order. */
export class RowNodes {
  private nodes: ChildNode[] = [];
  /** Tells them from children that other code has put between them. */
  private readonly own = new WeakSet<Node>();
  private readonly parent: ParentNode;

  constructor(parent: ParentNode) {
    this.parent = parent;
  }

  /** Other code may have taken nodes away. */
  forgetStrays(): void {
    this.nodes = this.nodes.filter((node) => node.parentNode === this.parent);
  }

  /** Takes one pass over both lists. */
  replace(after: ChildNode[]): void {
    const before = this.nodes;
    let [start, kept] = [0, 0];
    const most = Math.min(before.length, after.length);
    while (start < most && before[start] === after[start]) start++;
    while (start + kept < most && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
    const changed = after.slice(start, after.length - kept);
    for (const node of changed) this.own.add(node);
    arrange(
      this.parent,
      before.slice(start, before.length - kept),
      changed,
      kept > 0 ? before.at(-kept)! : this.end,
    );
    this.nodes = after;
  }

  /** Visits only the positions that the edits name. `coming` is aligned with `came`. */
  edit({ left, came }: Edits, coming: readonly ChildNode[]): void {
    const { parent, end } = this;
    const unplaced = new Set<Node>(coming);
    // Without `moveBefore`, the others have to move around a focused node.
    const mustStay = !canMoveIn(parent) && unplaced.has(focusedChild(parent)!);
    const nodes = mustStay ? [...this.nodes] : this.nodes;
    const leaving = left.map((at) => nodes.splice(at, 1)[0]);
    came.forEach((at, i) => nodes.splice(at, 0, coming[i]));
    if (mustStay) return this.replace(nodes);

    for (const node of leaving) if (!unplaced.has(node)) node.remove();
    for (const node of coming) this.own.add(node);
    for (let i = came.length - 1; i >= 0; unplaced.delete(coming[i--])) {
      const [node, next] = [coming[i], nodes[came[i] + 1] ?? end];
      if (node.parentNode !== parent) parent.insertBefore(node, next);
      else if (this.precedes(node, next, unplaced)) continue;
      else if (canMoveIn(parent)) parent.moveBefore(node, next);
      else parent.insertBefore(node, next);
    }
  }

  private get end(): ChildNode | null {
    return this.nodes.at(-1)?.nextSibling ?? null;
  }

  /** Whether no row that has its place stands between the two. */
  private precedes(node: ChildNode, next: ChildNode | null, unplaced: ReadonlySet<Node>): boolean {
    let sibling = node.nextSibling;
    while (sibling && sibling !== next && (unplaced.has(sibling) || !this.own.has(sibling)))
      sibling = sibling.nextSibling;
    return sibling === next;
  }
}
