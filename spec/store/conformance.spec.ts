import { MemoryLevel } from 'memory-level';
import { level, memory, openStore } from 'rx-sluice/store';
import { describe, it } from 'vitest';
import { conformance } from './conformance.js';
import { temporaryFolder } from './folders.js';
import { runCase } from './support.js';

describe.each([
  ['memory', () => ({ backend: memory() })],
  ['memory-level', () => ({ backend: level(new MemoryLevel()) })],
  ['a folder', () => ({ path: temporaryFolder() })],
])('a store in %s', (_, place) => {
  it.each(Object.keys(conformance))('%s', (name) => {
    const where = place();
    return runCase(conformance[name], {
      open: (schemas, options) => openStore(schemas, { ...options, ...where }),
      isShared: 'backend' in where,
    });
  });
});
