import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Makes a program of a source file, for as long as the test file runs. It finds packages if it is under `parent`. */
export async function bundle(entry: string, parent = join(ROOT, 'node_modules/.cache')) {
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, 'sluice-program-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const outfile = join(folder, 'program.mjs');
  await build({
    entryPoints: [join(ROOT, entry)],
    alias: { 'rx-sluice': join(ROOT, 'src') },
    external: ['level', 'ioredis', 'bullmq'],
    platform: 'node',
    format: 'esm',
    bundle: true,
    outfile,
  });
  return outfile;
}
