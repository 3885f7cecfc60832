import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const src = fileURLToPath(new URL('src', import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^rx-sluice(\/.*)?$/, replacement: `${src}$1/index.ts` }] },
  test: {
    // `execArgv` lets the memory tests collect garbage.
    execArgv: ['--expose-gc'],
    testTimeout: 120_000,
    hookTimeout: 240_000,
    projects: [
      { extends: true, test: { name: 'unit', include: ['spec/**/*.spec.ts'] } },
      { extends: true, test: { name: 'browser', include: ['spec/**/*.browser.ts'], fileParallelism: false } },
      { extends: true, test: { name: 'servers', include: ['spec/**/*.servers.ts'], fileParallelism: false } },
    ],
  },
});
