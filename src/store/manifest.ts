import { fail, show } from '../schema/errors.js';
import type { Storage } from './backend.js';
import type { Definitions } from './definition.js';
import type { StoreSchemas } from './types.js';

/** The version of the stored format. Raise it only together with code that still opens every earlier one. */
const FORMAT = 1;

/** No record has this key, since theirs all have a colon. */
const KEY = 'manifest';

interface Manifest {
  readonly format: number;
  /** As last opened, so that the command line needs no schema. */
  readonly schemas: StoreSchemas;
}

function schemasIn(data: string | undefined): StoreSchemas | undefined {
  if (data === undefined) return undefined;
  const { format, schemas } = JSON.parse(data) as Manifest;
  if (format === FORMAT) return schemas;
  return fail(
    'UNSUPPORTED_VERSION',
    `This store has format ${show(format)}, and this version of Sluice reads format ${FORMAT}. Upgrade rx-sluice.`,
  );
}

export async function storedSchemas(storage: Storage): Promise<StoreSchemas | undefined> {
  return schemasIn((await storage.entry(KEY))?.data);
}

/** Checks that the store can be opened with these collections, and records them. */
export async function recordSchemas(storage: Storage, definitions: Definitions): Promise<void> {
  for (;;) {
    const entry = await storage.entry(KEY);
    const schemas = new Map(Object.entries(schemasIn(entry?.data) ?? {}));
    for (const { name, key, schema } of definitions.values()) {
      const stored = schemas.get(name)?.key ?? key;
      if (stored !== key) {
        fail(
          'INVALID_SCHEMA',
          `Collection ${show(name)} is stored with the key ${show(stored)}, not ${show(key)}. Keep the key, or use a new collection.`,
        );
      }
      schemas.set(name, schema);
    }
    const data = JSON.stringify({ format: FORMAT, schemas: Object.fromEntries(schemas) } satisfies Manifest);
    if (data === entry?.data) return;
    if ((await storage.swap(KEY, { expected: entry?.stamp, state: undefined, data })) !== undefined) return;
  }
}
