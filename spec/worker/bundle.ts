import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));

/** A module's text with all that it imports, as a worker or a page runs no TypeScript. */
export async function bundle(contents: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: here, loader: 'ts' },
    alias: { 'rx-sluice': '../../src/index.ts', 'rx-sluice/worker': '../../src/worker/index.ts' },
    absWorkingDir: here,
    external: ['node:*'],
    format: 'esm',
    bundle: true,
    write: false,
  });
  return outputFiles[0].text;
}

/** What each worker's script can use. */
export const PRELUDE = `
  import { column, fromRows, indexRows, table } from 'rx-sluice';
  import { exposeTable } from 'rx-sluice/worker';
`;
