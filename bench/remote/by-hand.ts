import type { Client } from '@opensearch-project/opensearch';
import { AXES, BIN_WIDTH, digestOfTop, TOP, weigh } from '../dashboard/workload.js';
import { digest } from '../support/measure.js';
import type { Controls, Screen } from './script.js';
import { weighAll } from './sluice.js';

interface Bucket {
  key: any;
  doc_count: number;
}

interface Output {
  search(controls: Controls): object;
  weigh(response: any): number;
}

function queryOf({ brushes, origins }: Controls, without?: string): object {
  const ranges = AXES.flatMap((axis, i) =>
    brushes[i] && axis !== without ? { range: { [axis]: { gte: brushes[i][0], lte: brushes[i][1] } } } : [],
  );
  const choice = origins && without !== 'origin' ? [{ terms: { origin: origins } }] : [];
  return { bool: { filter: [...choice, ...ranges] } };
}

function grouped(field: string, aggregation: object, width?: number): Output {
  return {
    search: (controls) => ({
      size: 0,
      track_total_hits: false,
      query: queryOf(controls, field),
      aggs: { groups: aggregation },
    }),
    weigh: ({ aggregations }) =>
      weighAll(aggregations.groups.buckets as Bucket[], ({ key, doc_count }) =>
        weigh(width ? key / width : key, doc_count),
      ),
  };
}

const OUTPUTS: Output[] = [
  ...AXES.map((field) =>
    grouped(field, { histogram: { field, interval: BIN_WIDTH[field], min_doc_count: 1 } }, BIN_WIDTH[field]),
  ),
  grouped('origin', { terms: { field: 'origin', size: 1000 } }),
  {
    search: (controls) => ({ size: 0, track_total_hits: true, query: queryOf(controls) }),
    weigh: ({ hits }) => hits.total.value,
  },
  {
    search: (controls) => ({
      size: TOP,
      track_total_hits: false,
      query: queryOf(controls),
      sort: [{ delay: 'desc' }],
    }),
    weigh: ({ hits }) => digestOfTop(hits.hits.map(({ _source }: any) => _source)),
  },
];

/** The dashboard on the client alone: one multi-search a step, for just the outputs whose query changed. */
export function handScreen(client: Client, index: string): Screen {
  const asked: string[] = [];
  const weights: number[] = [];
  return async (controls) => {
    const searches = OUTPUTS.map((output) => JSON.stringify(output.search(controls)));
    const due = [...searches.keys()].filter((i) => searches[i] !== asked[i]);
    const body = due.flatMap((i) => ['{}', (asked[i] = searches[i])]);
    const { responses } = (await client.msearch({ index, body: body as never })).body;
    due.forEach((i, at) => (weights[i] = OUTPUTS[i].weigh(responses[at])));
    return weights.reduce(digest, 0);
  };
}
