import { after, allOf, type Awaitable } from './awaitable.js';
import type { Slot, Storage } from './backend.js';
import { mapInWaves } from './concurrency.js';
import type { Draft } from './draft.js';
import { type Entries, NO_SLOTS } from './entries.js';
import { isSpreading, type LinkChange } from './head.js';
import type { Planner } from './planner.js';

/**
 * The steps that span keys. Each changes one key atomically, and between any two this holds: every stored copy
 * equals its target's data. So a crash leaves nothing to undo, and any process may repeat or finish a step.
 */
export class Protocol {
  private readonly storage: Storage;
  private readonly entries: Entries;
  private readonly planner: Planner;

  constructor(storage: Storage, entries: Entries, planner: Planner) {
    this.storage = storage;
    this.entries = entries;
    this.planner = planner;
  }

  /**
   * Changes a record's data once it has no copies. `prepare` sees the data and returns the change, or `undefined`
   * to make none. The caller passes the resulting draft to `finish`.
   */
  async write(
    key: string,
    prepare: (data: string) => ((draft: Draft) => void) | undefined,
  ): Promise<Draft | undefined> {
    let cleared: number | undefined;
    let last: Draft | undefined;
    const attempt = (draft: Draft): { draft: Draft; toClear?: number } | undefined => {
      const change = prepare(draft.data);
      if (!change) return undefined;
      if (!draft.withdraw(cleared)) return { draft, toClear: draft.state.version };
      change(draft);
      return { draft, toClear: undefined };
    };
    for (;;) {
      const outcome = await this.entries.change(key, attempt, { last });
      if (outcome?.toClear === undefined) return outcome?.draft;
      await this.spread(key, outcome.toClear, '');
      cleared = outcome.toClear;
      last = outcome.draft;
    }
  }

  /** Does the work that a stored draft has outstanding. What a later change has started is that change's to finish. */
  async finish(last: Draft): Promise<void> {
    const { key, data, state } = last;
    const { version, phase, linkChanges = [] } = state;
    if (linkChanges.length === 0 && !isSpreading(phase)) return;

    const [slots] = await allOf<[Slot[], unknown]>([
      mapInWaves(linkChanges, (change) => this.register(key, change)),
      isSpreading(phase) && this.spread(key, version, phase === 'filling' ? data : ''),
    ]);
    const conclude = (draft: Draft) => ({
      overtaken: draft.endLinking(linkChanges, slots),
      next: draft.endSpreading(phase, version) ? draft : undefined,
    });
    const hints = { slots: linkChanges.map(([target]) => target), last };
    const { overtaken, next } = await this.entries.change(key, conclude, hints);
    // These links were dropped meanwhile, perhaps before their targets had heard of them.
    if (overtaken.length > 0)
      await mapInWaves(overtaken, ([target, token]) => this.register(key, [target, token, false]));
    if (next?.state.phase === 'filling') await this.finish(next);
  }

  /** Puts this version's copy, or with `''` none, in every referrer. */
  private async spread(key: string, version: number, data: string): Promise<void> {
    const members = await this.storage.referrers(key);
    // A referrer that registered after this version was withdrawn has nothing to keep out its copy.
    if (data && (await this.storage.heads([key]))[0]?.state.version !== version) return;
    const hints = { slots: [key] };
    await mapInWaves(members, (member) => {
      const tab = member.indexOf('\t');
      const referrer = member.slice(tab + 1);
      const slot = { token: Number(member.slice(0, tab)), version, data };
      return after(
        this.entries.change(referrer, (draft) => draft.copies.offer(key, slot), hints),
        (isLinked): unknown => isLinked || this.register(referrer, [key, slot.token, false]),
      );
    });
  }

  /** Registering and reading are one step, so whoever withdraws this copy will find the referrer. */
  private register(referrer: string, [target, token, isMade]: LinkChange): Awaitable<Slot> {
    return this.entries.change(
      target,
      (draft) => {
        draft.setReferrer(`${token}\t${referrer}`, isMade);
        this.planner.flag(draft);
        const { phase, version } = draft.state;
        const mayCopy = phase === 'filling' || phase === 'full';
        return mayCopy ? { token, version, data: draft.data } : { token, version: 0, data: '' };
      },
      NO_SLOTS,
    );
  }
}
