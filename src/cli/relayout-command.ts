import { fail, show } from '../schema/errors.js';
import type { StoreBackend } from '../store/backend.js';
import { rethrow } from '../store/failures.js';
import { storedSchemas } from '../store/manifest.js';
import { hostFor, openStore } from '../store/open-store.js';
import type { RelayoutProgress } from '../store/relayout.js';
import type { StoreSchemas } from '../store/types.js';
import type { Command } from './arguments.js';
import { connect } from './connect.js';

const INTERRUPTED = 130;
const PROGRESS_INTERVAL = 250;

/** Resolves to the exit code. */
export async function relayoutCommand({ collection, id, layout, dryRun, place }: Command): Promise<number> {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interruption.abort());

  const connected = await connect(place);
  try {
    const { backend } = connected;
    // Jobs are left to the application, which may have a policy of its own.
    const db = await openStore(await schemasWith(collection, backend), { backend, runJobs: false });
    const ids = id === undefined ? undefined : [id];
    const { total, done, found, converted } = await db[collection]
      .relayoutAll({ layout, ids, dryRun, signal: interruption.signal, onProgress: progressPrinter() })
      .finally(() => db.close());

    if (ids && done > found) {
      fail('INVALID_VALUE', `${show(collection)} has no record ${show(id)}. For a numeric id, add --number.`);
    }
    console.log(`${dryRun ? 'Would convert' : 'Converted'} ${converted} of ${found} in ${collection}.`);
    if (done === total) return 0;
    console.error(`Interrupted with ${total - done} to go. Run the command again to finish.`);
    return INTERRUPTED;
  } finally {
    connected.disconnect();
  }
}

async function schemasWith(collection: string, backend: StoreBackend): Promise<StoreSchemas> {
  const storage = await backend.open(hostFor()).catch(rethrow);
  const schemas = await storedSchemas(storage).finally(() => storage.close());
  if (!schemas) fail('INVALID_VALUE', 'There is no store there. Check --path, or --url and --prefix.');
  if (Object.hasOwn(schemas, collection)) return schemas;
  return fail(
    'INVALID_VALUE',
    `The store has no collection ${show(collection)}. It has: ${Object.keys(schemas).join(', ')}.`,
  );
}

function progressPrinter(): (progress: RelayoutProgress) => void {
  let printedAt = 0;
  return ({ done, total }) => {
    if (done < total && Date.now() - printedAt < PROGRESS_INTERVAL) return;
    printedAt = Date.now();
    process.stderr.write(`${done}/${total}${process.stderr.isTTY && done < total ? '\r' : '\n'}`);
  };
}
