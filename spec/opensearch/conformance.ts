import { type SluiceError, table } from 'rx-sluice';
import { expect, it } from 'vitest';
import { type Row, schemaOf, type View } from '../descriptions.js';
import { checkConformance, type Trial } from '../remote/conformance.js';
import type { Site } from './site.js';

const adaptRow = (row: Row): Row =>
  Math.abs(row.real) === Infinity ? { ...row, real: Math.sign(row.real) * 1e308 } : row;

const refuses = ({ code, message }: SluiceError): boolean =>
  code === 'UNSUPPORTED' && /cannot store -?Infinity|Give the query a limit/.test(message);

export function conformance(site: Site): void {
  async function check(isKeyed: boolean, trial: Trial): Promise<void> {
    const adapt = (view: View): View => {
      const { kind } = view.read;
      // The serial numbers of a table without a key are each back end's own.
      if (!isKeyed && (kind === 'changes' || kind === 'indexOf')) return { ...view, read: { kind: 'rows' } };
      return kind === 'changes' ? { ...view, limit: view.limit ?? { value: 40 } } : view;
    };
    const { table: remote } = await site.open(schemaOf(isKeyed));
    const subjects = { local: table(schemaOf(isKeyed)), remote, adapt, adaptRow, refuses };
    const { compared, refused } = await checkConformance(subjects, { ...trial, relations: isKeyed });
    expect(compared).toBeGreaterThan(10 * refused);
  }

  it('with a few rows', () => check(true, { size: 15, runs: 12, steps: 25 }));

  it('with some hundreds', () => check(true, { size: 300, runs: 6, steps: 25 }));

  it('without a key', () => check(false, { size: 40, runs: 4, steps: 25 }));
}
