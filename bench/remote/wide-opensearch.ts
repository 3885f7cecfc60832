import { startCluster } from '../../scripts/opensearch-cluster.js';
import { compare, type Setting } from '../support/harness.js';
import { noteRequestsByHand, noteTableOnCluster, requestsByHand, tableOnCluster } from './wide/clusters.js';
import type { OutputName } from './wide/outputs.js';
import { engineOf, settingsOf } from './wide/workloads.js';

/*
 * Each call on an OpenSearch table, beside requests by hand. `--variant` names a workload. It starts its own cluster
 * unless `SLUICE_OPENSEARCH` names one. A cluster that has just started is slower for whichever engine goes first.
 */

function countsFor(rows: number) {
  if (rows <= 10_000) return { calls: 20, warmUps: 20 };
  return rows <= 300_000 ? { calls: 6, warmUps: 4 } : { calls: 3, warmUps: 1 };
}

/** Diffs need a limit here, and nobody fetches a third of a large index, or of any for each move of a slider. */
function takes(output: OutputName, { rows, variant }: Setting): boolean {
  return output === 'rows, 30% of all' ? variant === 'reads' && rows <= 300_000 : output !== 'keys of diffs';
}

const cluster = process.env.SLUICE_OPENSEARCH ? undefined : await startCluster({ keepAs: 'bench' });
process.env.SLUICE_OPENSEARCH ??= cluster!.url;
await compare(
  'On OpenSearch',
  {
    Sluice: engineOf(tableOnCluster, noteTableOnCluster, countsFor, takes),
    hand: engineOf(requestsByHand, noteRequestsByHand, countsFor, takes),
  },
  settingsOf([1000, 100_000, 3_000_000]).filter(
    ({ rows, variant }) => variant !== 'whole' || rows <= 100_000,
  ),
  { underTsx: true },
).finally(() => cluster?.stop());
