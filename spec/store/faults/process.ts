// A second process on the cluster, bundled and started by faults.servers.ts.
import { openStore } from 'rx-sluice/store';
import { valkey } from 'rx-sluice/store/valkey';
import { connectTo } from '../../../scripts/valkey.js';
import { social } from '../support.js';

export interface Task {
  ports: readonly number[];
  prefix: string;
  /** A writer counts up in this field of `star`. Without one, the process only runs jobs. */
  field?: string;
}

const { ports, prefix, field } = JSON.parse(process.argv[2]) as Task;
const backend = valkey(connectTo(ports), { prefix });
const send = (message: unknown) => new Promise((sent) => process.send!(message, sent));
process.once('disconnect', () => process.exit());

async function write(name: string) {
  const db = await openStore(social(), { backend, jobDelay: 20, onError() {} });
  let isStopped = false;
  process.once('message', () => (isStopped = true));
  for (let n = 1; !isStopped;) {
    try {
      await db.users.put({ id: `${name}${n}`, n, friends: ['star'] });
      await db.users.update('star', { [name]: n }, { layout: n % 4 ? 'embed' : 'reference' });
      await send(n++);
    } catch (error) {
      if ((error as { code?: string }).code !== 'BACKEND_FAILED') throw error;
    }
  }
  await db.close();
  process.exit();
}

/** Says when its job has made some of the copies, and then makes no more. */
async function work() {
  let swaps = 0;
  await openStore(social(), {
    policy: () => 'embed',
    backend: {
      async open(host) {
        const storage = await backend.open(host);
        const swap = storage.swap.bind(storage);
        storage.swap = async (key, change) => {
          if (change.slots?.size && ++swaps > 20) return new Promise(() => {});
          const stamp = await swap(key, change);
          if (change.slots?.size) void send('copying');
          return stamp;
        };
        return storage;
      },
    },
  });
}

await (field ? write(field) : work());
