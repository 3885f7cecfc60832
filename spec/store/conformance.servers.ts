import { randomUUID } from 'node:crypto';
import { openStore } from 'rx-sluice/store';
import { valkey } from 'rx-sluice/store/valkey';
import { beforeAll, describe, it } from 'vitest';
import { connectTo, startValkey } from '../../scripts/valkey.js';
import { conformance } from './conformance.js';
import { runCase } from './support.js';

describe.each([
  ['one server', 1, false],
  ['a cluster', 3, true],
])('a store on %s', (_, size, pipelining) => {
  let connection: ReturnType<typeof connectTo>;

  beforeAll(async () => {
    const servers = await startValkey(size);
    connection = connectTo(servers.ports, pipelining);
    return () => {
      connection.disconnect();
      return servers.stop();
    };
  });

  it.each(Object.keys(conformance))('%s', (name) => {
    const backend = valkey(connection, { prefix: randomUUID() });
    return runCase(conformance[name], {
      open: (schemas, options) => openStore(schemas, { ...options, backend }),
      isShared: true,
    });
  });
});
