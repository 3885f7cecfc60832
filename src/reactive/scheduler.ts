import type { Subscriber } from 'rxjs';
import { SluiceError } from '../schema/errors.js';
import { type Task, TaskQueue } from './task-queue.js';

/*
 * A step has three phases, shared by all tables. *Prepare* turns input emissions and writes into marks on the
 * graph. *Compute* has each marked output work out its next value. *Deliver* hands those values to subscribers.
 * A subscriber that starts another step has it prepared and computed at once, and delivered in its turn.
 */

interface Delivery {
  readonly to: Subscriber<never>;
  readonly send: Task;
}

interface Step {
  deliveries: readonly Delivery[];
  /** How many reactions lie between this step and an outside cause. */
  readonly generation: number;
}

/** Reactions that go this deep may be a loop; a loop is cut off after so many of them. */
const SUSPECT_GENERATION = 8;
const MOST_SUSPECT_STEPS = 10_000;

let holds = 0;
let computing = false;
let wave = 0;
const toPrepare = new TaskQueue();
const toCompute = new TaskQueue();
let toDeliver: Delivery[] | undefined;
let reactions: Step[] = [];
const closers: (Delivery & { readonly rank: number })[] = [];
let delivering: Step | undefined;
let receiver: Subscriber<never> | undefined;
let suspectSteps = 0;

/** Runs `work`, and makes one step of all that it causes. Holds nest. */
export function hold<T>(work: () => T, newcomer?: Subscriber<never>): T {
  holds++;
  try {
    return work();
  } finally {
    if (--holds === 0) settle(newcomer);
  }
}

/** Queues a task for the prepare phase. Call it within a hold; the task must not throw. */
export function prepare(task: Task): void {
  toPrepare.add(task);
}

/** Queues a task for the compute phase. Call it within a hold or a task; the task must not throw. */
export function compute(task: Task): void {
  toCompute.add(task);
}

/** Queues a notification for the deliver phase. Call it within a hold or a task. */
export function deliver(to: Subscriber<never>, send: Task): void {
  if (toDeliver) toDeliver.push({ to, send });
  else toDeliver = [{ to, send }];
}

/** Runs `send` after the rest of the step being delivered, highest `rank` first, or now outside any step. */
export function deliverLast(to: Subscriber<never>, rank: number, send: Task): void {
  if (!delivering) return send();
  closers.push({ to, rank, send });
  closers.sort((a, b) => a.rank - b.rank);
}

/** Runs the prepare phase without waiting for the hold to end. */
export function prepareNow(): void {
  while (!toPrepare.isEmpty) {
    wave++;
    toPrepare.run();
  }
}

/** Numbers the prepare phases, so that a mark spreads through a node once in each. */
export function currentWave(): number {
  return wave;
}

export function isComputing(): boolean {
  return computing;
}

function settle(newcomer: Subscriber<never> | undefined): void {
  holds++;
  try {
    while (!toPrepare.isEmpty || !toCompute.isEmpty) {
      prepareNow();
      computing = true;
      toCompute.run();
    }
  } finally {
    computing = false;
    holds--;
  }
  if (!toDeliver) return;
  const deliveries = toDeliver;
  toDeliver = undefined;
  if (delivering) queueReaction(deliveries, delivering.generation + 1, newcomer);
  else drain({ deliveries, generation: 0 });
}

function queueReaction(
  deliveries: Delivery[],
  generation: number,
  newcomer: Subscriber<never> | undefined,
): void {
  reactions.push({ deliveries: deliveries.filter(({ to }) => to !== newcomer), generation });
  // Nothing earlier waits for a new subscriber, so it gets its first value during `subscribe`, as anywhere else.
  const cause = receiver;
  for (const delivery of deliveries) if (delivery.to === newcomer) hand(delivery);
  receiver = cause;
  if (!newcomer && generation > SUSPECT_GENERATION && ++suspectSteps > MOST_SUSPECT_STEPS) {
    const message = 'A subscriber keeps changing the table or inputs that it listens to, and never settles.';
    cause?.error(new SluiceError('FEEDBACK_LOOP', message));
  }
}

function drain(first: Step): void {
  try {
    handAll(first);
    // The loop also reaches the reactions that subscribers add on the way.
    for (let i = 0; i < reactions.length; i++) handAll(reactions[i]);
  } finally {
    if (reactions.length > 0) reactions = [];
    suspectSteps = 0;
    delivering = receiver = undefined;
  }
}

function handAll(step: Step): void {
  delivering = step;
  for (const delivery of step.deliveries) hand(delivery);
  step.deliveries = [];
  while (closers.length > 0) hand(closers.pop()!);
}

function hand({ to, send }: Delivery): void {
  receiver = to;
  send();
}
