import type { Client } from '@opensearch-project/opensearch';
import { WIDTH } from './contender.js';
import { depthOf, FIFTY, type OutputName } from './outputs.js';

/* Each output on the client alone. Counts are exact, as Sluice's are; the average is OpenSearch's rounded one. */

/** How far one search can reach. */
const PAGE = 10_000;

export function searchesOn(client: Client, index: string, size: number) {
  const search = async (body: object): Promise<any> =>
    (await client.search({ index, body: { track_total_hits: false, ...body } })).body;
  const hits = async (body: object): Promise<any[]> => (await search(body)).hits.hits;
  const rows = async (body: object): Promise<any[]> => (await hits(body)).map(({ _source }) => _source);
  const count = async (query: object): Promise<number> =>
    (await search({ size: 0, track_total_hits: true, query })).hits.total.value;
  const aggregate = async (query: object, it: object): Promise<any> =>
    (await search({ size: 0, query, aggs: { it } })).aggregations.it;
  const figure = async (query: object, it: object): Promise<number> => (await aggregate(query, it)).value;
  const counted = (buckets: any[]) => buckets.map(({ key, doc_count }) => ({ key, count: doc_count }));
  const buckets = async (query: object, it: object) => counted((await aggregate(query, it)).buckets);
  const both = (...filter: object[]): object => ({ bool: { filter } });
  const sparse = (query: object): object => both(query, { exists: { field: 'bonus' } });

  async function slice(query: object, from: number, to: number): Promise<unknown[]> {
    const sort = ['id'];
    if (to <= PAGE) return rows({ query, sort, from, size: to - from });
    const kept = [];
    for (let at = 0, after; at < to;) {
      const isSkipped = at < from;
      const wanted = Math.min(PAGE, (isSkipped ? from : to) - at);
      const page = await hits({ query, sort, size: wanted, search_after: after, _source: !isSkipped });
      if (!isSkipped) kept.push(...page.map(({ _source }) => _source));
      if (page.length < wanted) break;
      at += wanted;
      after = page.at(-1).sort;
    }
    return kept;
  }

  const outputs: Partial<Record<OutputName, (query: object) => Promise<unknown>>> = {
    count,
    exists: async (query) => (await hits({ query, size: 1, _source: false })).length > 0,
    first: async (query) => (await rows({ query, size: 1, sort: ['id'] }))[0],
    async indexOf() {
      const { score } = (await client.get({ index, id: '0' })).body._source!;
      return count({ range: { score: { lt: score } } });
    },
    'sum of whole numbers': (query) => figure(query, { sum: { field: 'id' } }),
    'avg of distinct floats': (query) => figure(query, { avg: { field: 'score' } }),
    'max, mostly missing': (query) => figure(query, { max: { field: 'bonus' } }),
    'facet, top 10 shops': (query) =>
      buckets(query, { terms: { field: 'shop', size: 10, shard_size: 100_000 } }),
    async 'facet, all shops'(query) {
      const all = [];
      for (let after; ;) {
        const sources = [{ shop: { terms: { field: 'shop' } } }];
        const page = await aggregate(query, { composite: { size: PAGE, sources, after } });
        all.push(...counted(page.buckets));
        if (page.buckets.length < PAGE) return all.sort((a, b) => b.count - a.count);
        after = page.after_key;
      }
    },
    'facet of tags': (query) => buckets(query, { terms: { field: 'tags', size: 1000 } }),
    'histogram of days': (query) => buckets(query, { histogram: { field: 'at', interval: 86_400_000 } }),
    groupBy: (query) =>
      buckets(query, { terms: { field: 'tier' }, aggs: { most: { max: { field: 'score' } } } }),
    async related(query) {
      const few = both(query, { range: { id: { gte: 0, lte: 999 } } });
      const targets = await hits({ query: few, size: PAGE, _source: false });
      return count({ terms: { bonus: targets.map(({ _id }) => Number(_id)) } });
    },
    'top 20, heavy ties': (query) => rows({ query, size: 20, sort: ['tier', 'id'] }),
    'deep window': (query) => slice(sparse(query), depthOf(size), depthOf(size) + 20),
    'rows, 1.5% of all': (query) => slice(sparse(query), 0, Infinity),
    'rows, 30% of all': (query) => slice(query, 0, Infinity),
    async '50 counts'(query) {
      const body = FIFTY.flatMap((gte) => [
        {},
        { size: 0, track_total_hits: true, query: both(query, { range: { bonus: { gte } } }) },
      ]);
      return (await client.msearch({ index, body })).body.responses.map(
        (reply: any) => reply.hits.total.value,
      );
    },
  };
  const read = (name: OutputName, low: number): Promise<unknown> =>
    outputs[name]!({ range: { score: { gte: low, lte: low + WIDTH } } });
  return { read, rows };
}
