import type { Storage } from './backend.js';
import { mapInWaves } from './concurrency.js';
import type { Slot } from './copies.js';
import type { Draft } from './draft.js';
import type { Entries } from './entries.js';
import { type Head, type LinkChange, stateIn } from './head.js';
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
   * to make none. The caller passes the resulting head to `finish`.
   */
  async write(
    key: string,
    prepare: (data: string) => ((draft: Draft) => void) | undefined,
  ): Promise<Head | undefined> {
    let cleared: number | undefined;
    for (;;) {
      const outcome = await this.entries.change(key, (draft) => {
        const change = prepare(draft.data);
        if (!change) return undefined;
        if (!draft.withdraw(cleared)) return draft.state.version;
        change(draft);
        return draft.snapshot();
      });
      if (typeof outcome !== 'number') return outcome;
      await this.spread(key, outcome, '');
      cleared = outcome;
    }
  }

  /** Does the work that this head has outstanding. What a later change has started is that change's to finish. */
  async finish(key: string, head: Head): Promise<void> {
    const { version, phase, linkChanges } = head.state;
    if (linkChanges) await this.relink(key, linkChanges);
    if (phase !== 'clearing' && phase !== 'filling') return;

    await this.spread(key, version, phase === 'filling' ? head.data : '');
    const next = await this.entries.change(
      key,
      (draft) => {
        if (draft.state.version !== version || draft.state.phase !== phase) return undefined;
        if (phase === 'filling') draft.state.phase = 'full';
        else draft.withdraw(version);
        draft.followLayout();
        return draft.snapshot();
      },
      [],
    );
    if (next?.state.phase === 'filling') await this.finish(key, next);
  }

  /** Puts this version's copy, or with `''` none, in every referrer. */
  private async spread(key: string, version: number, data: string): Promise<void> {
    const members = await this.storage.referrers(key);
    // A referrer that registered after this version was withdrawn has nothing to keep out its copy.
    if (data && stateIn((await this.storage.heads([key]))[0]).version !== version) return;
    await mapInWaves(members, async (member) => {
      const [token, referrer] = member.split('\t');
      const slot = { token: Number(token), version, data };
      const isLinked = await this.entries.change(referrer, (draft) => draft.copies.offer(key, slot), [key]);
      if (!isLinked) await this.register(referrer, [key, slot.token, false]);
    });
  }

  /** Tells the targets of a record's new and dropped links, and takes their copies. */
  private async relink(key: string, changes: readonly LinkChange[]): Promise<void> {
    const slots = await mapInWaves(changes, (change) => this.register(key, change));
    const done = new Set(changes.map(String));
    const overtaken = await this.entries.change(key, ({ state, copies }) => {
      const left = state.linkChanges?.filter((change) => !done.has(String(change)));
      state.linkChanges = left?.length ? left : undefined;
      return changes.filter(([target, , isMade], i) => isMade && !copies.offer(target, slots[i]));
    });
    // These links were dropped meanwhile, perhaps before their targets had heard of them.
    await mapInWaves(overtaken, ([target, token]) => this.register(key, [target, token, false]));
  }

  /** Registering and reading are one step, so whoever withdraws this copy will find the referrer. */
  private register(referrer: string, [target, token, isMade]: LinkChange): Promise<Slot> {
    return this.entries.change(
      target,
      (draft) => {
        draft.setReferrer([token, referrer].join('\t'), isMade);
        this.planner.flag(draft);
        const { phase, version } = draft.state;
        const mayCopy = phase === 'filling' || phase === 'full';
        return mayCopy ? { token, version, data: draft.data } : { token, version: 0, data: '' };
      },
      [],
    );
  }
}
