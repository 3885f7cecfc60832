/** Orders a table's calls: a write runs alone, after all before it, and reads run together between writes. */
export class Turns {
  private lastWrite: Promise<unknown> = Promise.resolve();
  private readonly reads = new Set<Promise<unknown>>();

  read<T>(work: () => Promise<T>): Promise<T> {
    const result = this.lastWrite.then(work);
    const forget = (): boolean => this.reads.delete(result);
    this.reads.add(result);
    result.then(forget, forget);
    return result;
  }

  write<T>(work: () => Promise<T>): Promise<T> {
    const result = Promise.allSettled([this.lastWrite, ...this.reads]).then(work);
    this.reads.clear();
    this.lastWrite = result.catch(() => {});
    return result;
  }
}
