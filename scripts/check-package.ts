// Packs the last commit, installs it into empty projects and uses it as a consumer would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { announcedBy, examplesOf, squeezed, withoutImports } from '../spec/docs/examples.js';

/** Bytes of the main entry, minified and gzipped without rxjs. It misses the target, and must not pass the budget. */
const SIZE_TARGET = 30_000;
const SIZE_BUDGET = 52_000;

const root = fileURLToPath(new URL('..', import.meta.url));
const temp = mkdtempSync(join(tmpdir(), 'sluice-package-'));
const clone = join(temp, 'clone');
process.on('exit', () => rmSync(temp, { recursive: true }));

function run(cwd: string, command: string, ...args: string[]): string {
  try {
    return execFileSync(command, args, {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
      env: { ...process.env, FORCE_COLOR: '0' },
    });
  } catch (error) {
    const { message, stdout } = error as Error & { stdout: string };
    return assert.fail(`${message}\n${stdout}`);
  }
}

const tool = (name: string) => join(root, 'node_modules', '.bin', name);
const install = (cwd: string, ...packages: string[]) =>
  run(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);

function emptyProject(name: string): string {
  const folder = join(temp, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  return folder;
}

run(temp, 'git', 'clone', '--quiet', root, clone);
symlinkSync(join(root, 'node_modules'), join(clone, 'node_modules'), 'junction');
run(clone, 'npm', 'pack', '--pack-destination', temp);

const manifest = JSON.parse(readFileSync(join(clone, 'package.json'), 'utf8'));
const tarball = join(temp, `${manifest.name}-${manifest.version}.tgz`);
const subpaths = Object.keys(manifest.exports).flatMap((path) => /^\.\/([\w/]+)$/.exec(path)?.[1] ?? []);
const entries = ['rx-sluice', ...subpaths.map((path) => `rx-sluice/${path}`)];
const example = examplesOf(readFileSync(join(clone, 'README.md'), 'utf8')).find(
  ({ language }) => language === 'js',
)!.code;

function runsTheFirstExample(project: string): void {
  const prints = (file: string) =>
    assert.equal(squeezed(run(project, 'node', file)), squeezed(announcedBy(example)));
  writeFileSync(join(project, 'example.mjs'), example);
  writeFileSync(join(project, 'example.cjs'), withoutImports(example, 'require'));

  it("runs the README's first example with import", () => prints('example.mjs'));
  it("runs the README's first example with require", () => prints('example.cjs'));
  it("runs the README's first example through a bundler", () => {
    buildSync({
      absWorkingDir: project,
      entryPoints: ['example.mjs'],
      outfile: 'bundle.js',
      bundle: true,
      minify: true,
    });
    prints('bundle.js');
  });
}

function bundleOf(project: string, entry: string) {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: project,
    stdin: { contents: `export * from '${entry}';`, resolveDir: project },
    external: ['rxjs'],
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    metafile: true,
  });
  return {
    size: gzipSync(outputFiles[0].contents, { level: 9 }).length,
    files: Object.keys(metafile.inputs),
  };
}

describe('the tarball', () => {
  it('passes publint', () => void run(temp, tool('publint'), 'run', tarball, '--strict'));
  it('passes arethetypeswrong', () => void run(temp, tool('attw'), tarball, '--profile', 'esm-only'));
});

describe('installed from the tarball', () => {
  const project = emptyProject('packed');
  before(() => void install(project, tarball));
  runsTheFirstExample(project);

  it('keeps the main entry within its size budget', (test) => {
    const { size } = bundleOf(project, 'rx-sluice');
    test.diagnostic(
      `Main entry: ${size} bytes minified and gzipped. Target ${SIZE_TARGET}, budget ${SIZE_BUDGET}.`,
    );
    assert.ok(size <= SIZE_BUDGET, `The main entry has grown to ${size} bytes.`);
  });

  it('keeps other entries and dependencies out of the main entry', () => {
    const dist = 'node_modules/rx-sluice/dist/';
    const isForeign = (file: string) =>
      !file.startsWith(dist) || subpaths.some((path) => file.startsWith(`${dist}${path}/`));
    assert.deepEqual(bundleOf(project, 'rx-sluice').files.filter(isForeign), ['<stdin>']);
  });

  it('has types that compile under strict, without @types/node', () => {
    copyFileSync(join(root, 'spec/package/consumer.ts'), join(project, 'consumer.ts'));
    // These two take the clients of their peers, whose own types need Node's.
    const standalone = entries.filter((entry) => !/valkey|opensearch/.test(entry));
    writeFileSync(
      join(project, 'entries.ts'),
      standalone.map((entry, i) => `export * as entry${i} from '${entry}';`).join('\n'),
    );
    const strict = {
      strict: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      skipLibCheck: false,
    };
    for (const module of ['nodenext', 'preserve']) {
      const compilerOptions = { ...strict, module, target: 'es2022', types: [], noEmit: true };
      writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
      run(project, tool('tsc'));
    }
  });
});

describe('installed with its optional peers', () => {
  const project = emptyProject('peers');
  const peers = Object.entries(manifest.peerDependencies).map(([name, range]) => `${name}@${String(range)}`);
  before(() => void install(project, tarball, ...peers));

  it('runs the command-line tool', () => {
    assert.match(run(project, join(project, 'node_modules/.bin/sluice'), '--help'), /relayout/);
  });

  for (const entry of entries) {
    it(`loads ${entry} with import and require`, () => {
      const names = (load: string) =>
        run(
          project,
          'node',
          '-e',
          `Promise.resolve(${load}('${entry}')).then((all) => console.log(Object.keys(all).join()))`,
        );
      assert.match(names('import'), /\w/);
      assert.equal(names('require'), names('import'));
    });
  }
});

describe('installed from a git URL', () => {
  const project = emptyProject('git');
  before(() => void install(project, `git+${pathToFileURL(clone).href}`));
  runsTheFirstExample(project);
});
