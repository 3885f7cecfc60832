import { fail, messageOf, show } from '../schema/errors.js';
import { mapInWaves, waves } from './concurrency.js';
import { checkLayout, type Definition } from './definition.js';
import { Draft } from './draft.js';
import type { Engine } from './engine.js';
import { checkOptions, checkTypes } from './options.js';
import type { Id, LayoutSetting, StoredRecord } from './types.js';

export interface RelayoutProgress {
  /** How many ids there are to look at, counting some that are only linked to. */
  readonly total: number;
  readonly done: number;
  /** How many of those done are records. */
  readonly found: number;
  /** How many of those changed layout, or would in a dry run. */
  readonly converted: number;
}

export interface RelayoutOptions {
  /** Pins or unpins each record. Left out, pins stay and each record gets the layout that it should have. */
  readonly layout?: LayoutSetting;
  /** The whole collection unless given. */
  readonly ids?: readonly Id[];
  /** Counts what would change, and writes nothing. */
  readonly dryRun?: boolean;
  /** Stops early. The result then has `done` below `total`. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: RelayoutProgress) => void;
}

/** Resolves to whether the layout changed, or to `undefined` if there is no such record. */
export function relayoutOne(
  engine: Engine,
  definition: Definition,
  key: string,
  layout: LayoutSetting | undefined,
  dryRun: boolean = false,
): Promise<boolean | undefined> {
  const { entries, planner, protocol, storage } = engine;
  const convert = (draft: Draft) => {
    if (!draft.data) return undefined;
    const old = draft.state.layout;
    draft.linkTo(definition.targetsOf(JSON.parse(draft.data) as StoredRecord, draft.data));
    planner.pin(draft, layout);
    planner.decide(draft);
    return { isConverted: draft.state.layout !== old, draft };
  };
  return engine.inOrder(key, async () => {
    if (dryRun) return convert(new Draft(key, await storage.entry(key)))?.isConverted;
    const outcome = await entries.change(key, convert);
    if (outcome) await protocol.finish(outcome.draft);
    return outcome?.isConverted;
  });
}

export async function relayoutAll(
  engine: Engine,
  definition: Definition,
  options: RelayoutOptions,
): Promise<RelayoutProgress> {
  checkOptions(options, ['layout', 'ids', 'dryRun', 'signal', 'onProgress'], 'relayoutAll');
  const { layout, ids, dryRun, signal, onProgress } = options;
  checkTypes({ dryRun }, 'boolean');
  checkTypes({ onProgress }, 'function');
  if (layout !== undefined) checkLayout(layout);
  if (ids !== undefined && !Array.isArray(ids))
    fail('INVALID_VALUE', `ids must be an array, not ${show(ids)}.`);
  const keys = ids
    ? [...new Set(Array.from(ids, (id) => definition.keyOf(id)))]
    : await engine.storage.keys(definition.name);

  const progress = { total: keys.length, done: 0, found: 0, converted: 0 };
  for (const wave of waves(keys)) {
    if (signal?.aborted) break;
    const outcomes = await mapInWaves(wave, (key) => relayoutOne(engine, definition, key, layout, dryRun));
    progress.done += wave.length;
    progress.found += outcomes.filter((outcome) => outcome !== undefined).length;
    progress.converted += outcomes.filter(Boolean).length;
    try {
      onProgress?.({ ...progress });
    } catch (cause) {
      fail('INVALID_VALUE', `onProgress threw, which stopped the conversion: ${messageOf(cause)}`, { cause });
    }
  }
  return progress;
}
