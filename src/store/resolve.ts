import { type Definition, idsIn } from './definition.js';
import type { Engine } from './engine.js';
import { keyOf } from './keys.js';
import type { StoredRecord } from './types.js';

/** Reads a record with its links resolved: from its copies where it has them, and by one round of fetches. */
export async function resolve(
  engine: Engine,
  definition: Definition,
  key: string,
): Promise<StoredRecord | undefined> {
  const { storage, parser, definitions } = engine;
  const { reads } = engine.jobs;
  const entry = await storage.entry(key);
  if (!entry?.data) return undefined;
  const { data, slots } = entry;

  const record = JSON.parse(data) as StoredRecord;
  /** The targets without a copy, and whether a copy would have spared the read. */
  const uncopied = new Map<string, boolean>();
  const fields = definition.links
    .filter(({ field }) => Object.hasOwn(record, field) && record[field] !== null)
    .map((link) => {
      const isCounted = definitions.get(link.to)!.layout === 'auto';
      const targets = idsIn(record, link).map((id) => keyOf(link.to, id));
      const texts = targets.map((target) => {
        if (target === key) return data;
        const slot = slots.get(target);
        if (!slot?.data) uncopied.set(target, isCounted && slot !== undefined);
        else if (isCounted) reads.copied(target, slot.version);
        return slot?.data;
      });
      return { link, targets, texts };
    });

  const fetched = new Map<string, string>();
  if (uncopied.size > 0) {
    const keys = [...uncopied.keys()];
    (await storage.heads(keys)).forEach((head, i) => {
      if (!head) return;
      fetched.set(keys[i], head.data);
      if (uncopied.get(keys[i])) reads.fetched(keys[i], head);
    });
  }

  for (const { link, targets, texts } of fields) {
    const linked: StoredRecord[] = [];
    targets.forEach((target, i) => {
      const text = texts[i] || fetched.get(target);
      if (text) linked.push(parser.parse(target, text));
    });
    record[link.field] = link.many ? linked : (linked[0] ?? null);
  }
  return record;
}
