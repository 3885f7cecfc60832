import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fail, messageOf, show } from '../schema/errors.js';
import type { StoreBackend } from '../store/backend.js';
import { missingPeer } from '../store/failures.js';
import { levelAt } from '../store/level/index.js';
import { valkey } from '../store/valkey/index.js';
import type { Place } from './arguments.js';

export interface Connected {
  readonly backend: StoreBackend;
  disconnect(): void;
}

export async function connect(place: Place): Promise<Connected> {
  if ('url' in place) return connectServer(place.url, place.prefix);
  // Opening a mistyped path would create a database there.
  if (!existsSync(join(place.path, 'CURRENT')))
    fail('INVALID_VALUE', `There is no store in ${show(place.path)}. Check --path.`);
  return { backend: levelAt(place.path), disconnect() {} };
}

async function connectServer(url: string, prefix: string | undefined): Promise<Connected> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url) || !new URL(url).hostname) {
    fail('INVALID_VALUE', '--url must look like redis://host:port or rediss://host:port.');
  }
  const { Redis, Cluster } = await import('ioredis').catch(missingPeer('ioredis', '--url'));
  const single = new Redis(url, { enableAutoPipelining: true, lazyConnect: true, retryStrategy: null });
  let reason: unknown;
  single.on('error', (error) => (reason = error));
  try {
    await single.connect();
    const isCluster = (await single.info('cluster')).includes('cluster_enabled:1');
    if (!isCluster) return { backend: valkey(single, { prefix }), disconnect: () => single.disconnect() };
  } catch (error) {
    single.disconnect();
    fail('BACKEND_FAILED', `Could not use ${new URL(url).host}: ${messageOf(reason ?? error)}`, {
      cause: error,
    });
  }
  single.disconnect();
  const { host, port, username, password, tls } = single.options;
  const cluster = new Cluster([{ host, port }], {
    enableAutoPipelining: true,
    lazyConnect: true,
    clusterRetryStrategy: null,
    redisOptions: { username, password, tls },
  });
  // A failure also rejects the command that meets it.
  cluster.on('error', () => {});
  return { backend: valkey(cluster, { prefix }), disconnect: () => cluster.disconnect() };
}
