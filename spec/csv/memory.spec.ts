import { column } from 'rx-sluice';
import { fromCsv } from 'rx-sluice/csv';
import { expect, test } from 'vitest';

const PADDING = 20_000_000;

function bytesInUse() {
  // The engine holds on to the last text that a pattern has matched.
  expect('x').toMatch(/x/);
  gc!();
  gc!();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const load = (cells, cell) =>
  fromCsv(`cells,n\n${cell},1\n${' '.repeat(PADDING)}`, { schema: { cells, n: column.number() } });

test.each([
  ['text', column.text(), 'more than a dozen letters'],
  ['tags', column.tags(), 'more than a dozen letters|few'],
  ['JSON', column.json(), '"[""more than a dozen letters""]"'],
  ['parsed values', column.json({ parse: (text) => ({ text }) }), 'more than a dozen letters'],
])("a column of %s does not keep the file's text in memory", (_, cells, cell) => {
  const before = bytesInUse();
  const table = load(cells, cell);
  expect(bytesInUse() - before).toBeLessThan(PADDING / 2);
  expect(JSON.stringify(table.toArray())).toContain('more than a dozen letters');
});
