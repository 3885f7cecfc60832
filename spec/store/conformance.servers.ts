import { randomUUID } from 'node:crypto';
import { openStore } from 'rx-sluice/store';
import { valkey } from 'rx-sluice/store/valkey';
import { beforeAll, describe, expect, it } from 'vitest';
import { connectTo, startValkey } from '../../scripts/valkey.js';
import { sluice } from './command.js';
import { conformance } from './conformance.js';
import fixture from './fixtures/valkey-1.json' with { type: 'json' };
import { expectFixtureOpens } from './format.js';
import { runCase } from './support.js';

describe.each([
  ['one server', 1, false],
  ['a cluster', 3, true],
])('a store on %s', (_, size, pipelining) => {
  let url: string;
  let connection: ReturnType<typeof connectTo>;

  beforeAll(async () => {
    const servers = await startValkey(size);
    url = servers.url;
    connection = connectTo(servers.ports, pipelining);
    return () => {
      connection.disconnect();
      return servers.stop();
    };
  });

  it('opens format 1, also from the command line', async () => {
    for (const [command, ...args] of fixture) await connection.call(command, ...args);
    const { stdout } = await sluice('relayout', 'users', '--url', url, '--dry-run');
    expect(stdout).toBe('Would convert 1 of 4 in users.\n');
    await expectFixtureOpens({ backend: valkey(connection) });
  });

  it.each(Object.keys(conformance))('%s', (name) => {
    const backend = valkey(connection, { prefix: randomUUID() });
    return runCase(conformance[name], {
      open: (schemas, options) => openStore(schemas, { ...options, backend }),
      isShared: true,
    });
  });
});
