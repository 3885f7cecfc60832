import { parseArgs } from 'node:util';
import { Client } from '@opensearch-project/opensearch';
import { fromRows } from 'rx-sluice';
import { openSearchTable } from 'rx-sluice/opensearch';
import { connectTable } from 'rx-sluice/worker';
import { startCluster } from '../scripts/opensearch-cluster.js';
import { flightSchema } from './dashboard/sluice.js';
import { outlineOf } from './dashboard/workload.js';
import { handScreen } from './remote/by-hand.js';
import { type Controls, type Screen, scriptsOf } from './remote/script.js';
import { sluiceScreen } from './remote/sluice.js';
import { startThread } from './remote/thread.js';
import { loadFlights } from './support/flights.js';
import { digest, type Measurements, summarise } from './support/measure.js';
import { report } from './support/report.js';

/*
 * The dashboard locally, in a worker thread and on a two-node cluster, each step timed until all outputs show it.
 * Flags: `--rows 200000`, `--seed 2`, `--only worker` or `--only cluster`, and `--steps 30` for each workload on
 * the cluster. It starts its own cluster unless `SLUICE_OPENSEARCH` names one, and keeps the index for the next run.
 */

const { values: flags } = parseArgs({
  options: {
    rows: { type: 'string', default: '1000000' },
    seed: { type: 'string', default: '1' },
    steps: { type: 'string', default: '30' },
    only: { type: 'string' },
  },
});
const size = Number(flags.rows);
const title = `${size.toLocaleString('en')} rows`;

async function prepare() {
  const rows = await loadFlights(size);
  const scripts = scriptsOf(outlineOf(rows), Number(flags.seed));
  return { scripts, local: await sluiceScreen(fromRows(flightSchema, rows), true) };
}
const { scripts, local } = await prepare();

type Results = Record<string, Measurements>;

/** Runs a script on some screens, which take turns to go first so that none gains from another's caches. */
async function play(
  results: Results,
  work: string,
  script: Controls[],
  screens: Record<string, Screen>,
): Promise<number[]> {
  const names = Object.keys(screens);
  const answers: number[] = [];
  for (const [step, controls] of script.entries()) {
    for (const name of step % 2 === 0 ? names : [...names].reverse()) {
      const start = performance.now();
      answers[step] = await screens[name](controls);
      const time = performance.now() - start;
      const measurement = ((results[name] ??= {})[work] ??= { samples: [], unit: 'ms', answer: 0 });
      measurement.samples.push(time);
      measurement.answer = digest(measurement.answer!, answers[step]);
    }
  }
  return answers;
}

/** Times the screens and then the local table. A step that changes no output is left out, as nothing would mark its end. */
async function measure(screens: Record<string, Screen>, most = Infinity): Promise<Results> {
  const results: Results = {};
  let shown = await local({ brushes: [null, null, null, null], origins: null });
  const chosen: [string, Controls[]][] = [];
  for (const [work, script] of Object.entries(scripts)) {
    const spaced = script.filter(
      (_, step) => step % Math.ceil(script.length / Math.min(most, script.length)) === 0,
    );
    const answers = await play({}, work, spaced, { local });
    chosen.push([work, spaced.filter((_, step) => shown !== (shown = answers[step]))]);
  }
  // Those steps ran on the local table to choose them, so the others get the same warm-up.
  for (const [work, script] of chosen) await play({}, work, script, screens);
  for (const players of [screens, { Local: local }])
    for (const [work, script] of chosen) await play(results, work, script, players);
  return results;
}

function printMedians(
  results: Results,
  what: string,
  of: (own: number, other: number) => string,
  ours: string,
  other: string,
): void {
  const medians = Object.keys(scripts).map((work) => {
    const [own, theirs] = [ours, other].map((name) => summarise(results[name][work]).median);
    return `${work.toLowerCase()} ${of(own, theirs)}`;
  });
  console.log(`${what}: ${medians.join(', ')}.\n`);
}

async function inWorker(): Promise<void> {
  const worker = startThread(new URL('remote/worker.ts', import.meta.url), size);
  const flights = await connectTable(worker, flightSchema);
  const { Local, Worker: own } = await measure({ Worker: await sluiceScreen(flights) });
  const results = { Local, Worker: own };
  console.log(report(`Dashboard in a worker, ${title}`, results));
  printMedians(
    results,
    'The worker adds to a median step',
    (a, b) => `${(a - b).toFixed(2)} ms`,
    'Worker',
    'Local',
  );
  flights.dispose();
  await worker.terminate();
}

async function onCluster(url: string): Promise<void> {
  const client = new Client({ node: url });
  const index = `flights-${size}`;
  // With the request cache on, the timed run would only replay the answers of the warm-up.
  const settings = { number_of_shards: 2, number_of_replicas: 0, 'requests.cache.enable': false };
  const flights = await openSearchTable(client, index, flightSchema, { settings });
  if ((await flights.count()) !== size) {
    await flights.clear();
    const start = performance.now();
    const { loaded } = await flights.load(await loadFlights(size));
    console.log(
      `Loaded ${loaded.toLocaleString('en')} rows in ${((performance.now() - start) / 1000).toFixed(0)} s.\n`,
    );
  }
  const screens = { 'By hand': handScreen(client, index), Sluice: await sluiceScreen(flights) };
  const { Local, ...results } = await measure(screens, Number(flags.steps));
  // The steps are picked far apart, which makes no drag for the local table. It only vouches for the answers.
  report(title, { Local, ...results });
  console.log(report(`Dashboard on OpenSearch, ${title}`, results));
  printMedians(
    results,
    'A median step of Sluice over one by hand',
    (a, b) => `${(a / b).toFixed(2)}×`,
    'Sluice',
    'By hand',
  );
  await client.close();
}

if (flags.only !== 'cluster') await inWorker();
if (flags.only !== 'worker') {
  const running = process.env.SLUICE_OPENSEARCH;
  const cluster = running ? undefined : await startCluster({ keepAs: 'bench' });
  await onCluster(running ?? cluster!.url).finally(() => cluster?.stop());
}
