import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';

it('the *.types.ts files compile, and each line marked as an error is one', () => {
  const { stdout, stderr, status } = spawnSync('npx tsc --project .', {
    cwd: import.meta.dirname,
    encoding: 'utf8',
    shell: true,
  });
  expect({ stdout, status }, stderr).toEqual({ stdout: '', status: 0 });
});
