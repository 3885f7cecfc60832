import { fail, messageOf, show, SluiceError } from '../schema/errors.js';
import type { Definitions } from './definition.js';
import type { Draft } from './draft.js';
import type { Counts, Head } from './head.js';
import { collectionOf } from './keys.js';
import type { Policy } from './policy.js';
import type { Layout, LayoutSetting } from './types.js';

export interface PlannerSettings {
  readonly definitions: Definitions;
  readonly policy: Policy;
  readonly halfLife: number;
  readonly copyCost: number;
  readonly report: (error: unknown) => void;
}

/** Counts also fade with use, by 1/e over this many updates' worth of load, so a busy record adapts sooner. */
const MEMORY = 16;

/** Keeps a record's counts, and decides its layout from its pin, its schema and the policy. */
export class Planner {
  private readonly settings: PlannerSettings;

  constructor(settings: PlannerSettings) {
    this.settings = settings;
  }

  /** The layout that leaves the policy no say, if there is one. */
  ruleFor(key: string, { state, data }: Head): Layout | undefined {
    const definition = this.settings.definitions.get(collectionOf(key));
    if (!data) return 'reference';
    if (state.pin) return state.pin;
    if (!definition) return state.layout;
    if (definition.layout !== 'auto') return definition.layout;
    return state.links > definition.maxLinks ? 'reference' : undefined;
  }

  /** What the policy would choose, given these further reads. A broken policy must not break writes. */
  advise(head: Head, moreReads: number = 0): Layout {
    const { policy, copyCost, report } = this.settings;
    const { layout, links } = head.state;
    const { reads, updates, stay = Infinity } = this.counted(head, moreReads, 0);
    try {
      const choice: unknown = policy({
        layout,
        links,
        reads,
        updates,
        size: head.data.length,
        copyCost,
        stay,
      });
      if (choice === 'embed' || choice === 'reference') return choice;
      fail('INVALID_VALUE', `it must return "embed" or "reference", not ${show(choice)}`);
    } catch (cause) {
      report(new SluiceError('INVALID_VALUE', `The layout policy failed: ${messageOf(cause)}.`, { cause }));
      return layout;
    }
  }

  addReads(draft: Draft, reads: number): void {
    if (reads > 0) draft.state.counts = this.counted(draft, reads, 0);
  }

  pin({ state }: Draft, setting: LayoutSetting | undefined): void {
    if (setting) state.pin = setting === 'auto' ? undefined : setting;
  }

  /** For a record just created or deleted. It starts embedded, since its first update can undo that for free. */
  reset(draft: Draft): void {
    draft.state.counts = undefined;
    draft.state.layout = 'embed';
    this.decide(draft);
  }

  /** Applies a rule at once. A change that the policy wants is left to a job, and so are the new copies. */
  noteUpdate(draft: Draft, earlierReads: number): void {
    const { state } = draft;
    this.addReads(draft, earlierReads);
    state.counts = this.counted(draft, 0, 1);
    const rule = this.ruleFor(draft.key, draft);
    state.layout = rule ?? state.layout;
    state.review = !rule && this.advise(draft) !== state.layout ? true : undefined;
    draft.followLayout();
  }

  /** Asks for a job if the layout should change, for callers that will not do the work themselves. */
  flag(draft: Draft): void {
    const { state } = draft;
    const rule = this.ruleFor(draft.key, draft);
    if ((rule ?? this.advise(draft)) === state.layout) return;
    state.review = true;
    state.layout = rule ?? state.layout;
    draft.followLayout();
  }

  /** Gives the record the layout that it should have. */
  decide(draft: Draft): void {
    const { state } = draft;
    const rule = this.ruleFor(draft.key, draft);
    const layout = rule ?? this.advise(draft);
    if (layout !== state.layout && state.counts)
      state.counts = { ...state.counts, stay: rule ? undefined : 0 };
    state.layout = layout;
    state.review = undefined;
    draft.followLayout();
  }

  private counted({ state }: Head, reads: number, updates: number): Counts {
    const { copyCost, halfLife } = this.settings;
    const at = Date.now();
    const old = state.counts ?? { reads: 0, updates: 0, at };
    const load = updates + reads / (Math.max(state.links, 1) * copyCost);
    const fading = load / MEMORY;
    const kept = Math.exp(-fading) * 0.5 ** (Math.max(0, at - old.at) / halfLife);
    // What is added arrived bit by bit, so its older part has faded too.
    const added = fading > 0 ? -Math.expm1(-fading) / fading : 0;
    return {
      reads: old.reads * kept + reads * added,
      updates: old.updates * kept + updates * added,
      at,
      stay: old.stay === undefined ? undefined : old.stay + load,
    };
  }
}
