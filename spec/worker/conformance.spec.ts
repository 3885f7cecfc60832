import { indexRows, table } from 'rx-sluice';
import { connectTable } from 'rx-sluice/worker';
import { describe, expect, it } from 'vitest';
import { schemaOf } from '../descriptions.js';
import { checkConformance, type Trial } from '../remote/conformance.js';
import { startThread } from './thread.js';

const FLAVOURS = {
  keyed: { create: () => table(schemaOf()), script: 'table(schemaOf())' },
  keyless: { create: () => table(schemaOf(false)), script: 'table(schemaOf(false))' },
  objects: { create: () => indexRows(schemaOf(), []), script: 'indexRows(schemaOf(), [])' },
};

describe.each(Object.entries(FLAVOURS))('a %s table in a worker answers as a local one', (name, flavour) => {
  async function check(trial: Trial): Promise<void> {
    const worker = await startThread(
      `import { schemaOf } from '../descriptions.js'; exposeTable(${flavour.script});`,
    );
    const subjects = { local: flavour.create(), remote: await connectTable(worker) };
    const { compared } = await checkConformance(subjects, { ...trial, relations: name !== 'keyless' });
    expect(compared).toBeGreaterThan(trial.runs * 4);
  }

  it('with a few rows', () => check({ size: 12, runs: 15, steps: 25 }));

  it('with enough rows to pack columns and to compact', () => check({ size: 600, runs: 3, steps: 30 }));
});
