import { BehaviorSubject, type Subscription } from 'rxjs';
import type { LocalDiff } from '../diffs/local-diff.js';
import type { Backend } from '../query/backend.js';
import type { Plan } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import { hold } from '../reactive/scheduler.js';
import { isSummary } from '../remote/driver.js';
import { FigureCodec } from '../remote/figures.js';
import { Framer } from './framer.js';
import type { Packer } from './packer.js';
import { PlanCodec } from './plan-codec.js';
import { failureOf, type Report, type RoundRequest } from './protocol.js';

/** Makes a report when a round collects it, so that results which are overtaken before then cost nothing. */
type Draft = (packer: Packer) => Report | undefined;

/**
 * The live subscriptions of one connection. Each input is a subject that they share, as they would on the other
 * thread, so the table sees one control moving and can answer a drag from its deltas and prefix sums.
 */
export class LiveHost {
  readonly codec: PlanCodec;
  private readonly backend: Backend;
  private readonly announce: () => void;
  private readonly subjects = new Map<number, BehaviorSubject<unknown>>();
  private readonly subscriptions = new Map<number, Subscription>();
  private readonly results = new Map<number, Draft>();
  private endings: Report[] = [];
  /** Whether the other thread will come for the news without being told again. */
  private isExpected = false;

  /** `announce` tells the other thread that there is news. */
  constructor(backend: Backend, announce: () => void) {
    this.codec = PlanCodec.receiving(backend, (id) => this.subjects.get(id)!);
    this.backend = backend;
    this.announce = announce;
  }

  round({ inputs, open, close }: RoundRequest, packer: Packer): Report[] {
    this.isExpected = true;
    hold(() => {
      for (const [id, value] of inputs) {
        if (this.subjects.has(id)) this.subjects.get(id)!.next(value);
        else this.subjects.set(id, new BehaviorSubject(value));
      }
      // Opening first keeps the nodes that a new query shares with the one that it replaces.
      for (const { id, plan, read } of open) this.open(id, this.codec.plan(plan), this.codec.read(read));
      for (const id of close) this.drop(id);
    });
    for (const [id, subject] of this.subjects) if (!subject.observed) this.subjects.delete(id);
    const reports = Array.from(this.results, ([id, draft]) => this.finish(id, draft, packer) ?? []);
    const all = [...reports.flat(), ...this.endings];
    this.results.clear();
    this.endings = [];
    this.isExpected = false;
    return all;
  }

  close(): void {
    for (const id of this.subscriptions.keys()) this.drop(id);
  }

  private open(id: number, plan: Plan, read: Read): void {
    const reportOf = this.reporter(id, plan, read);
    const end = (report: Report): void => {
      this.endings.push(report);
      this.noteNews();
    };
    const subscription = this.backend.watch(plan, isSummary(read) ? read : { kind: 'changes' }).subscribe({
      next: (result) => {
        this.results.set(id, (packer) => reportOf(result, packer));
        this.noteNews();
      },
      error: (error: unknown) => end({ id, failure: failureOf(error) }),
      complete: () => end({ id, isComplete: true }),
    });
    this.subscriptions.set(id, subscription);
  }

  private reporter(
    id: number,
    plan: Plan,
    read: Read,
  ): (result: unknown, packer: Packer) => Report | undefined {
    if (isSummary(read)) {
      const codec = new FigureCodec(this.backend.fields, read);
      return (result) => ({ id, figures: codec.encode(result) });
    }
    const framer = new Framer(plan.select);
    return (diff, packer) => {
      const frame = framer.frame(diff as LocalDiff, packer);
      return frame && { id, frame };
    };
  }

  private finish(id: number, draft: Draft, packer: Packer): Report | undefined {
    try {
      return draft(packer);
    } catch (error) {
      return { id, failure: failureOf(error) };
    }
  }

  private drop(id: number): void {
    this.subscriptions.get(id)?.unsubscribe();
    this.subscriptions.delete(id);
    this.results.delete(id);
    this.endings = this.endings.filter((report) => report.id !== id);
  }

  private noteNews(): void {
    if (!this.isExpected) this.announce();
    this.isExpected = true;
  }
}
