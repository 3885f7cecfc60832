/** Numbers with the least on top, from which any can be removed. A removal takes effect when it reaches the top. */
export class Heap {
  private readonly added: number[] = [];
  private readonly removed: number[] = [];

  add(value: number): void {
    push(this.added, value);
  }

  remove(value: number): void {
    push(this.removed, value);
  }

  least(): number {
    const { added, removed } = this;
    while (removed.length > 0 && removed[0] === added[0]) {
      pop(added);
      pop(removed);
    }
    return added[0];
  }
}

function push(heap: number[], value: number): void {
  let at = heap.length;
  heap.push(value);
  for (; at > 0 && heap[(at - 1) >> 1] > value; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = value;
}

function pop(heap: number[]): void {
  const value = heap.pop()!;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && heap[child + 1] < heap[child]) child++;
    if (heap[child] >= value) break;
    heap[at] = heap[child];
    at = child;
  }
  if (heap.length > 0) heap[at] = value;
}
