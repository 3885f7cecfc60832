import { fork } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { inTurns, type Measurement, type Measurements } from './measure.js';
import { report } from './report.js';

export interface Setting {
  rows: number;
  seed: number;
  variant?: string;
}

export type Engine = (setting: Setting) => Promise<Measurements>;

const { values: flags } = parseArgs({
  options: {
    rows: { type: 'string' },
    seed: { type: 'string', default: '1' },
    variant: { type: 'string' },
    only: { type: 'string' },
    runs: { type: 'string', default: '1' },
    child: { type: 'string' },
  },
});

/**
 * The benchmark as one file for plain Node. The loader of tsx transfers a buffer, and once any has been transferred
 * V8 checks every typed array on each access. The file lies in the package, so that it finds it by name.
 */
function bundled(): string {
  const outfile = join(dirname(process.argv[1]), `.${basename(process.argv[1], '.ts')}.mjs`);
  buildSync({
    entryPoints: [process.argv[1]],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  process.on('exit', () => rmSync(outfile));
  return outfile;
}

async function inOwnProcess(
  bundle: string | undefined,
  engine: string,
  setting: Setting,
): Promise<Measurements> {
  const execArgv = [...(bundle ? [] : process.execArgv), '--expose-gc', '--max-old-space-size=12000'];
  const child = fork(bundle ?? process.argv[1], ['--child', JSON.stringify({ engine, setting })], {
    execArgv,
  });
  let measurements: Measurements | undefined;
  child.on('message', (message) => (measurements = message as Measurements));
  await once(child, 'close');
  if (!measurements) throw new Error(`${engine} failed.`);
  return measurements;
}

/**
 * Runs each engine in a process of its own, one after another, and prints a table per setting.
 * Flags: `--rows 5000,80000`, `--seed 2`, `--variant shuffled`, `--only Sluice,loop`, `--runs 5`.
 * With `underTsx` the engines run from source, as those that start threads or servers must.
 */
export async function compare(
  title: string,
  engines: Record<string, Engine>,
  settings: Omit<Setting, 'seed'>[],
  { underTsx = false } = {},
): Promise<void> {
  if (flags.child) {
    const { engine, setting } = JSON.parse(flags.child) as { engine: string; setting: Setting };
    process.send!(await engines[engine](setting), () => process.exit());
    return;
  }
  const chosen =
    flags.rows?.split(',').map((rows) => ({ rows: Number(rows), variant: flags.variant })) ?? settings;
  const bundle = underTsx ? undefined : bundled();
  for (const { rows, variant } of chosen) {
    const results = await inTurns(
      flags.only?.split(',') ?? Object.keys(engines),
      Number(flags.runs),
      (engine) => inOwnProcess(bundle, engine, { rows, variant, seed: Number(flags.seed) }),
    );
    console.log(
      report(`${title}, ${rows.toLocaleString('en')} rows${variant ? `, ${variant}` : ''}`, results),
    );
  }
}

/** The heap and array buffers in use once garbage is collected. */
export async function bytesInUse(): Promise<number> {
  for (let round = 0; round < 4; round++) {
    await setImmediate();
    globalThis.gc!();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

export async function bytesPerRow(baseline: number, rows: number): Promise<Measurement> {
  return { samples: [((await bytesInUse()) - baseline) / rows], unit: 'B' };
}
