import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build, type Loader, type Plugin, transformSync } from 'esbuild';
import * as main from 'rx-sluice';
import * as dom from 'rx-sluice/dom';
import * as react from 'rx-sluice/react';
import { describe, expect, it, onTestFinished } from 'vitest';
import { announcedBy, type Example, examplesOf, squeezed, withoutImports } from './examples.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const read = (path: string) => readFileSync(join(root, path), 'utf8');
const pages = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

const sources: Plugin = {
  name: 'sources',
  setup(bundler) {
    bundler.onResolve({ filter: /^rx-sluice(\/|$)/ }, ({ path }) => ({
      path: join(root, path.replace('rx-sluice', 'src'), 'index.ts'),
    }));
    bundler.onResolve({ filter: /./ }, ({ importer }) =>
      importer === '<stdin>' ? { external: true } : undefined,
    );
  },
};

function javascriptOf({ code, language }: Example): string {
  const tsconfigRaw = { compilerOptions: { verbatimModuleSyntax: true } };
  return transformSync(code, { loader: language as Loader, tsconfigRaw }).code;
}

function bundle(contents: string, outfile?: string) {
  return build({
    stdin: { contents },
    outfile,
    write: outfile !== undefined,
    bundle: true,
    format: 'esm',
    packages: 'external',
    plugins: [sources],
    logLevel: 'silent',
  });
}

/** Runs the blocks in an empty folder, each in a scope inside that of the one before, and gives what they print. */
async function run(examples: Example[]): Promise<string> {
  const cwd = mkdtempSync(join(tmpdir(), 'sluice-docs-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  const blocks = examples.map((example) =>
    withoutImports(javascriptOf(example), 'await import').replace(/^export /gm, ''),
  );
  await bundle(blocks.join('\n{\n') + '}'.repeat(blocks.length - 1), join(cwd, 'page.mjs'));
  const options = { cwd, env: { ...process.env, FORCE_COLOR: '0' }, timeout: 100_000 };
  return (await promisify(execFile)(process.execPath, ['page.mjs'], options)).stdout;
}

describe.each(pages)('%s', (page) => {
  const examples = examplesOf(read(page));
  const running = examples.filter(({ runs }) => runs);
  const others = examples.filter(({ runs }) => !runs);

  if (running.length > 0) {
    it('prints what its examples say', async () => {
      const printed = await run(running);
      const announced = running.map(({ code }) => announcedBy(code)).join('\n');
      expect(squeezed(printed), `The page prints:\n${printed}`).toBe(squeezed(announced));
    });
  }

  if (others.length > 0) {
    it('imports only what exists in the examples that cannot run', async () => {
      for (const example of others) expect((await bundle(javascriptOf(example))).errors).toEqual([]);
    });
  }

  it('links to files that exist', () => {
    const links = Array.from(read(page).matchAll(/\]\(([\w./-]+)(?:#[\w-]+)?\)/g), ([, path]) => path);
    expect(links.filter((path) => !existsSync(join(root, dirname(page), path)))).toEqual([]);
  });
});

describe('the reference', () => {
  const missingFrom = (page: string, names: string[]) =>
    names.filter((name) => !new RegExp(`[\`.]${name.replace('$', '\\$')}(?![\\w$])`).test(read(page)));

  it('names every export', () => {
    expect(missingFrom('docs/api.md', [main, dom, react].flatMap(Object.keys))).toEqual([]);
  });

  it('names every error code', () => {
    expect(missingFrom('docs/api.md', read('src/schema/errors.ts').match(/(?<=\| ')[A-Z_]+/g)!)).toEqual([]);
  });

  it.each(Object.entries(main.LIMITS))('gives the limit on %s', (name, limit) => {
    expect(read('docs/limits.md')).toMatch(new RegExp(`\`${name}\` +\\| +${limit.toLocaleString('en')} `));
  });
});
