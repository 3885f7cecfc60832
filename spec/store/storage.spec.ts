import { MemoryLevel } from 'memory-level';
import { level, memory } from 'rx-sluice/store';
import { it } from 'vitest';
import { expectSwapsKept } from './storage.js';

it.each([
  ['memory', memory],
  ['level', () => level(new MemoryLevel())],
  [
    'a sublevel of a database with other encodings',
    () =>
      level(
        new MemoryLevel({ valueEncoding: 'json' }).sublevel('app', {
          keyEncoding: 'view',
          valueEncoding: 'json',
        }),
      ),
  ],
])('%s keeps slots and referrers as a Map and a Set would', (_, backend) => expectSwapsKept(backend()));
