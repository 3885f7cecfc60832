export type Task = () => void;

/** Tasks in order of arrival. It keeps its array, as making one for each step costs as much as a small step. */
export class TaskQueue {
  private readonly tasks: (Task | undefined)[] = [];
  private next = 0;
  private end = 0;

  get isEmpty(): boolean {
    return this.end === 0;
  }

  add(task: Task): void {
    this.tasks[this.end++] = task;
  }

  /** Runs the tasks that are queued now. Those that they add wait for the next call. */
  run(): void {
    for (let count = this.end - this.next; count > 0 && !this.isEmpty; count--) {
      const task = this.tasks[this.next]!;
      this.tasks[this.next++] = undefined;
      if (this.next === this.end) this.next = this.end = 0;
      task();
    }
  }
}
