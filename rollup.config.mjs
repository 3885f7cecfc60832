import { readFileSync } from 'node:fs';
import esbuild from 'rollup-plugin-esbuild';

const { exports, bin } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

/** One input per entry in `exports` and `bin`: `./dist/dom/index.js` is built from `src/dom/index.ts`. */
const input = [...Object.values(exports).map((entry) => entry.default), ...Object.values(bin)].flatMap(
  (file) => file?.replace(/^(?:\.\/)?dist\/(.*)\.js$/, 'src/$1.ts') ?? [],
);

export default {
  input,
  external: (id, importer) => importer !== undefined && !id.startsWith('.') && !id.startsWith('/'),
  plugins: [esbuild({ target: 'es2022' })],
  // A file per module lets every entry share one copy of the engine, and bundlers drop what is not used.
  output: { dir: 'dist', format: 'es', preserveModules: true, preserveModulesRoot: 'src' },
};
