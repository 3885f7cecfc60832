import { column } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Cluster, startCluster } from '../../scripts/opensearch-cluster.js';
import { contract, FRUIT, fruitSchema } from '../remote/contract.js';
import { eventually, record, refusal } from '../remote/support.js';
import { conformance } from './conformance.js';
import { reads } from './reads.js';
import { related } from './related.js';
import { Site } from './site.js';
import { writes } from './writes.js';

/* The suites share one cluster, as it is slow to start. `SLUICE_OPENSEARCH` names one from `npm run opensearch`. */

const running = process.env.SLUICE_OPENSEARCH;
const site = new Site();
let cluster: Cluster | undefined;

beforeAll(async () => {
  cluster = running ? undefined : await startCluster();
  site.url = running ?? cluster!.url;
}, 900_000);
afterAll(() => cluster?.stop());

describe('a remote table', () =>
  contract(async () => {
    const { table } = await site.open(fruitSchema);
    await table.insertMany(FRUIT);
    return table;
  }));
describe('reads', () => reads(site));
describe('related', () => related(site));
describe('writes', () => writes(site));
describe('a two-shard index answers as a local table', { timeout: 900_000 }, () => conformance(site));

it.skipIf(running)(
  'fails while a node is down, and is whole once it is back',
  { timeout: 900_000 },
  async () => {
    const { table, client, index } = await site.open({ id: column.number({ key: true }) });
    const rows = Array.from({ length: 12_000 }, (_, id) => ({ id }));
    await table.insertMany(rows);
    const ids = new BehaviorSubject({ gte: 0 });
    const counts = record(table.range('id', ids).count$());
    await eventually(() => expect(counts.values).toEqual([12_000]));

    await cluster!.stopSecondNode();
    const failure = refusal('BACKEND_FAILED');
    ids.next({ gte: 1 });
    await eventually(() => expect(counts).toMatchObject({ values: [12_000], error: failure }));
    // Asked plainly, the cluster answers with the rows of the shard that is left.
    expect((await client.count({ index })).body.count).toBeLessThan(12_000);
    const calls = [
      () => table.count(),
      () => table.limit(5).toArray(),
      () => table.offset(11_000).toArray(),
      () => table.facet('id'),
      () => table.histogram('id', { step: 1000 }),
      () => table.sum('id'),
      () => Promise.all(rows.slice(0, 20).map(({ id }) => table.get(id))),
      () => table.range('id', [0, 99]).delete(),
      () => table.clear(),
    ];
    for (const call of calls) await expect(call(), String(call)).rejects.toEqual(failure);
    // The rows that reach the other shard are taken back, and the error casts no doubt on that.
    const fresh = rows.slice(0, 20).map(({ id }) => ({ id: -1 - id }));
    await expect(table.insertMany(fresh)).rejects.toEqual(
      refusal('BACKEND_FAILED', /^\d+ rows failed(?!.*may remain)/),
    );

    await cluster!.startSecondNode();
    expect(await table.toArray()).toEqual(rows);
  },
);
