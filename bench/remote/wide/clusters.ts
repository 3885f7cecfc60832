import { Client } from '@opensearch-project/opensearch';
import { openSearchTable } from 'rx-sluice/opensearch';
import type { Setting } from '../../support/harness.js';
import { type Item, makeItems, schema } from '../../wide/rows.js';
import { askingAgain, type Calls, type Contender } from './contender.js';
import { makeNotes, noteSchema } from './notes.js';
import { searchesOn } from './searches.js';
import { sluice } from './sluice.js';
import { type NoteSearch, searchByHand, searchOfTable } from './text-workload.js';

// With the request cache on, the second engine would only replay the answers of the first.
const settings = { number_of_shards: 2, number_of_replicas: 0, 'requests.cache.enable': false };

const connect = (): Client => new Client({ node: process.env.SLUICE_OPENSEARCH, requestTimeout: 600_000 });

async function sendRows(
  client: Client,
  index: string,
  action: string,
  rows: { id: number }[],
): Promise<void> {
  for (let from = 0; from < rows.length; from += 5000) {
    const body = rows.slice(from, from + 5000).flatMap((row) => [{ [action]: { _id: `${row.id}` } }, row]);
    if ((await client.bulk({ index, body })).body.errors) throw new Error('A row was refused.');
  }
  await client.indices.refresh({ index });
}

/** Both engines use one index, which is kept for the next run. The calls that replace every row get their own. */
async function prepare({ rows, seed, variant }: Setting) {
  const client = connect();
  const index = variant === 'whole' ? 'items-whole' : `items-${rows}-${seed}`;
  if (variant === 'whole') await client.indices.delete({ index, ignore_unavailable: true });
  const open = () => openSearchTable(client, index, schema, { settings });
  const items = await open();
  if (variant !== 'whole' && (await items.count()) !== rows) {
    await items.clear();
    await items.load(makeItems(rows, seed));
  }
  return { client, index, open };
}

export async function tableOnCluster(setting: Setting): Promise<Contender> {
  const { open } = await prepare(setting);
  return sluice(open, setting.rows, (items, rows) => items.load(rows));
}

/** These writes check no unique column, and take nothing back. */
export async function requestsByHand(setting: Setting): Promise<Contender> {
  const { client, index } = await prepare(setting);
  const { read, rows } = searchesOn(client, index, setting.rows);
  const written = { index, refresh: true };
  const bulk = (action: string, given: Item[]) => sendRows(client, index, action, given);
  const calls: Calls = {
    connect: () => client.indices.getMapping({ index }),
    get: async (id) => (await client.get({ index, id: `${id}` })).body._source,
    findBy: async (email) => (await rows({ query: { term: { email } }, size: 1 }))[0],
    insert: (body) => client.create({ ...written, id: `${body.id}`, body }),
    upsert: (body) => client.index({ ...written, id: `${body.id}`, body }),
    updateBy: (id, score) => client.update({ ...written, id: `${id}`, body: { doc: { score } } }),
    deleteBy: (id) => client.delete({ ...written, id: `${id}` }),
    insertMany: (given) => bulk('create', given),
    upsertMany: (given) => bulk('index', given),
    updateMany(tier, bonus) {
      const script = { source: 'ctx._source.bonus = params.bonus', params: { bonus } };
      return client.updateByQuery({ ...written, body: { query: { term: { tier } }, script } });
    },
    deleteMany: (tier) => client.deleteByQuery({ ...written, body: { query: { term: { tier } } } }),
    load: (given) => bulk('create', given),
    replaceAll: async (given) => (await calls.clear(), bulk('create', given)),
    clear: () => client.deleteByQuery({ ...written, body: { query: { match_all: {} } } }),
  };
  const withTotal = async (...[name, low]: Parameters<typeof read>): Promise<unknown> =>
    (await Promise.all([read(name, low), read('sum of whole numbers', low)]))[0];
  return { calls, read, watch: askingAgain(calls, withTotal) };
}

/** `explain` and `createUniqueIndex` are refused here. */
export async function noteTableOnCluster({ rows, seed }: Setting): Promise<NoteSearch> {
  const notes = await openSearchTable(connect(), `notes-${rows}-${seed}`, noteSchema, { settings });
  if ((await notes.count()) !== rows) await notes.load(makeNotes(rows, seed));
  return { ...searchOfTable(notes), explain: undefined, createUniqueIndex: undefined };
}

/** An index of its own, with OpenSearch's `text` type. */
export async function noteRequestsByHand({ rows, seed }: Setting): Promise<NoteSearch> {
  const [client, index] = [connect(), `notes-by-hand-${rows}-${seed}`];
  const properties = { id: { type: 'long' }, code: { type: 'keyword' }, text: { type: 'text' } } as const;
  if (!(await client.indices.exists({ index })).body)
    await client.indices.create({ index, body: { settings, mappings: { properties } } });
  if ((await client.count({ index })).body.count !== rows)
    await sendRows(client, index, 'index', makeNotes(rows, seed));
  const hits = async (search: string, body: object): Promise<any> => {
    const query = { match_bool_prefix: { text: { query: search, operator: 'and' } } };
    return (await client.search({ index, body: { query, ...body } as object })).body.hits;
  };
  return searchByHand(
    async (search) => (await hits(search, { size: 0, track_total_hits: true })).total.value,
    async (search) =>
      (await hits(search, { size: 20, sort: ['id'], track_total_hits: false })).hits.map(
        ({ _source }: any) => _source,
      ),
  );
}
