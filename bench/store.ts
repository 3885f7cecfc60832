// Compares layout 'auto' with both fixed layouts. Usage: npm run bench:store [-- memory|single|cluster [load…]]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { startValkey } from '../scripts/valkey.js';
import type { Outcome, Task } from './store/run.js';
import { type Load, LOADS } from './store/workload.js';
import { summarise } from './support/measure.js';

const SERVERS: Record<string, number> = { memory: 0, single: 1, cluster: 3 };
const LAYOUTS = ['auto', 'embed', 'reference'] as const;

/** Each layout gets a process and servers of its own, and checks its answers against plain objects. */
async function measure(place: string, task: Omit<Task, 'ports'>): Promise<Outcome> {
  const servers = SERVERS[place] ? await startValkey(SERVERS[place]) : undefined;
  try {
    const child = fork(new URL('store/run.ts', import.meta.url), [
      JSON.stringify({ ...task, ports: servers?.ports }),
    ]);
    let outcome: Outcome | undefined;
    child.on('message', (message) => (outcome = message as Outcome));
    await once(child, 'close');
    if (!outcome) throw new Error(`The run of ${task.layout} failed.`);
    return outcome;
  } finally {
    await servers?.stop();
  }
}

async function compare(place: string, load: Load): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const layout of LAYOUTS) outcomes.push(await measure(place, { layout, load }));

  console.log(`### ${place}, ${load}\n`);
  console.log(
    '| Layout | Keys a call | Calls a second | Mean / median / 95th percentile, ms | Conversions |',
  );
  console.log('| --- | --- | --- | --- | --- |');
  outcomes.forEach(({ keys, rate, samples, relayouts }, i) => {
    const times = Object.values(summarise({ samples, unit: 'ms' })).map((ms) => ms.toFixed(2));
    console.log(
      `| ${LAYOUTS[i]} | ${keys.toFixed(2)} | ${rate.toFixed(0)} | ${times.join(' / ')} | ${relayouts} |`,
    );
  });
  const [auto, ...fixed] = outcomes;
  const keys = auto.keys / Math.min(...fixed.map((outcome) => outcome.keys));
  const speed = auto.rate / Math.max(...fixed.map((outcome) => outcome.rate));
  console.log(
    `\nAgainst the better fixed layout, auto has ${keys.toFixed(2)}× the keys and ${speed.toFixed(2)}× the speed.\n`,
  );
}

const [place, ...loads] = process.argv.slice(2);
if ((place && !(place in SERVERS)) || loads.some((load) => !(load in LOADS))) {
  throw new Error(
    `Name one of ${Object.keys(SERVERS).join(', ')}, then any of ${Object.keys(LOADS).join(', ')}.`,
  );
}
for (const each of place ? [place] : ['memory', 'cluster']) {
  for (const load of loads.length > 0 ? loads : Object.keys(LOADS)) await compare(each, load as Load);
}
