import { partitionPoint } from '../sets/arrays.js';

/** Indexes of a longest ascending subsequence of the ranks that are not negative. */
function longestRun(ranks: readonly number[]): Set<number> {
  const ends: number[] = [];
  const previous = new Int32Array(ranks.length);
  ranks.forEach((rank, i) => {
    if (rank < 0) return;
    const length = partitionPoint(0, ends.length, (at) => ranks[ends[at]] < rank);
    previous[i] = length > 0 ? ends[length - 1] : -1;
    ends[length] = i;
  });
  const run = new Set<number>();
  for (let i = ends.at(-1) ?? -1; i >= 0; i = previous[i]) run.add(i);
  return run;
}

/** `moveBefore` keeps a node's focus, scroll position and animations, but not every browser has it. */
export function canMoveIn(parent: ParentNode): boolean {
  return typeof parent.moveBefore === 'function';
}

export function focusedChild(parent: ParentNode): ChildNode | null {
  let child: Node | null = (parent.getRootNode() as Partial<Document>).activeElement ?? null;
  while (child && child.parentNode !== parent) child = child.parentNode;
  return child as ChildNode | null;
}

/** Rules out the nodes that could stay in place only if the focused one moved, which would blur it. */
function aroundFocus(parent: ParentNode, nodes: readonly ChildNode[], ranks: number[]): number[] {
  const focused = nodes.indexOf(focusedChild(parent)!);
  return focused < 0 ? ranks : ranks.map((rank, i) => (i < focused === rank < ranks[focused] ? rank : -1));
}

/** Turns one stretch of children, which `end` follows, into another with the fewest insertions and moves. */
export function arrange(
  parent: ParentNode,
  before: readonly ChildNode[],
  after: readonly ChildNode[],
  end: Node | null,
): void {
  const places = new Map(before.map((node, i) => [node, i]));
  const ranks = after.map((node) => places.get(node) ?? -1);
  for (const node of after) places.delete(node);
  for (const node of places.keys()) node.remove();

  const canMove = canMoveIn(parent);
  const staying = longestRun(canMove ? ranks : aroundFocus(parent, after, ranks));
  let next = end;
  for (let i = after.length - 1; i >= 0; next = after[i--]) {
    if (staying.has(i)) continue;
    if (canMove && ranks[i] >= 0) parent.moveBefore(after[i], next);
    else parent.insertBefore(after[i], next);
  }
}
