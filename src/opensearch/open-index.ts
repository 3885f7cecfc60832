import type { Client } from '@opensearch-project/opensearch';
import { fail, show, SluiceError } from '../schema/errors.js';
import type { Fields } from '../schema/fields.js';
import { propertiesOf } from './documents.js';
import { send } from './errors.js';

/** The version of the way that rows are kept as documents. */
const LAYOUT = 1;

/** What an index remembers of its schema: for each column, all that decides how it is stored and searched. */
interface Stamp {
  readonly layout: number;
  readonly columns: readonly (readonly [name: string, type: string])[];
}

interface Mappings {
  readonly _meta?: { readonly sluice?: Stamp };
  readonly properties?: object;
}

function stampOf(fields: Fields): Stamp {
  const columns = fields.all.map(({ name, column: { kind, options } }) => {
    const flags = (['key', 'unique', 'nullable', 'tokenize', 'normalize', 'stopWords'] as const).filter(
      (flag) => options[flag],
    );
    return [name, [kind, ...flags].join(', ')] as const;
  });
  return { layout: LAYOUT, columns };
}

function checkStamp(index: string, stored: Stamp, wanted: Stamp): void {
  if (stored.layout > LAYOUT)
    fail(
      'UNSUPPORTED_VERSION',
      `The index ${show(index)} has layout ${stored.layout}. Upgrade rx-sluice to open it.`,
    );
  const [had, has] = [new Map(stored.columns), new Map(wanted.columns)];
  for (const name of new Set([...had.keys(), ...has.keys()])) {
    if (had.get(name) === has.get(name)) continue;
    const [there, here] = [had, has].map((columns) => columns.get(name) ?? 'absent');
    fail(
      'INVALID_SCHEMA',
      `Column ${show(name)} is (${there}) in the index ${show(index)} and (${here}) in the schema. Pass the schema that made the index, or load a new one.`,
    );
  }
}

/** Creates the index, or checks that the one of this name was made from the same schema. */
export async function openIndex(
  client: Client,
  index: string,
  fields: Fields,
  settings: object | undefined,
): Promise<void> {
  // A pattern or a list would reach other indexes, and `clear` would empty them.
  if (typeof index !== 'string' || !/^[^-_+<*,:][^*,:]*$/.test(index))
    fail('INVALID_VALUE', `openSearchTable takes the name of one index, not ${show(index)}.`);
  const stamp = stampOf(fields);
  const mappings = { dynamic: 'strict', _meta: { sluice: stamp }, properties: propertiesOf(fields) } as never;

  if (!(await send<boolean>('look for the index', () => client.indices.exists({ index })))) {
    try {
      await send('create the index', () => client.indices.create({ index, body: { mappings, settings } }));
      return;
    } catch (error) {
      // Another process may have been first.
      if (!(error instanceof SluiceError && error.message.includes('resource_already_exists_exception')))
        throw error;
    }
  }
  const found = await send<Record<string, { mappings: Mappings }>>('read the mapping', () =>
    client.indices.getMapping({ index }),
  );
  for (const {
    mappings: { _meta: meta, properties },
  } of Object.values(found)) {
    if (meta?.sluice) checkStamp(index, meta.sluice, stamp);
    else if (properties)
      fail('INVALID_SCHEMA', `The index ${show(index)} was not made by Sluice. Name a new one, and load it.`);
    else await send('set the mapping', () => client.indices.putMapping({ index, body: mappings }));
  }
}
