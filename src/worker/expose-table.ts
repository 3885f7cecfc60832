import { expose, transfer } from 'comlink';
import { slotsOfPlan } from '../match/compile.js';
import type { Plan } from '../query/plan.js';
import type { Explanation } from '../query/results.js';
import { Selection } from '../query/selection.js';
import { Table } from '../query/table.js';
import { neededFields } from '../remote/block.js';
import { FigureCodec } from '../remote/figures.js';
import { fail } from '../schema/errors.js';
import type { Schema } from '../schema/types.js';
import { NO_SLOTS, type Slots } from '../sets/bits.js';
import { LocalBackend } from '../table/local-backend.js';
import { LiveHost } from './live-host.js';
import type { PackedRows } from './packed-rows.js';
import { Packer } from './packer.js';
import { type Calls, CHANGED, failureOf, type Greeting, type Reply } from './protocol.js';
import { customValueMapper, describeColumn } from './schema-mirror.js';
import { holdLifeLock, parentOfThread } from './threads.js';

function withoutMethods({ children, ...node }: Explanation): Explanation {
  return { ...node, children: children.map(withoutMethods) };
}

function serve(backend: LocalBackend, port: MessagePort, lock: string | undefined): void {
  const { fields } = backend;
  const columns = fields.all.map(describeColumn);
  const live = new LiveHost(backend, () => port.postMessage(CHANGED));
  const { codec } = live;
  const reviveRow = customValueMapper(fields, columns, (field, cell) => field.decode(cell));
  let packer = new Packer();
  const pack = (slots: Slots, select?: Plan['select']): PackedRows =>
    packer.rows(backend.catalog.store, neededFields(fields, select, []), slots, !select);

  const calls: Calls = {
    describe: () => ({ columns, lock }),
    rows(plan) {
      backend.checkOpen();
      return pack(slotsOfPlan(codec.plan(plan)), plan.select);
    },
    summarise: (plan, read) => new FigureCodec(fields, read).encode(backend.read(codec.plan(plan), read)),
    find(column, cell) {
      const slot = backend.slotOf(column, cell);
      return pack(slot < 0 ? NO_SLOTS : Int32Array.of(slot));
    },
    write: (write) => backend.write(codec.write(write, reviveRow)),
    explain: (plan) => withoutMethods(backend.explain(codec.plan(plan))),
    round: (request) => live.round(request, packer),
    close: () => live.close(),
  };

  expose((name: keyof Calls, parameters: unknown[]): Reply<unknown> => {
    try {
      return transfer({ value: Reflect.apply(calls[name], calls, parameters) as unknown }, packer.buffers);
    } catch (error) {
      return { failure: failureOf(error) };
    } finally {
      packer = new Packer();
    }
  }, port);
}

let isExposed = false;

/**
 * Serves a table to the thread that started this Web Worker or Node worker thread. Call it whenever the table is
 * ready. The worker may go on reading and writing the table, and the other thread's live results follow.
 *
 * @example
 * exposeTable(fromRows(schema, await loadRows()));
 */
export function exposeTable<S extends Schema, R>(table: Table<S, R>): void {
  const { backend } = Selection.planOf(table);
  if (!(table instanceof Table && backend instanceof LocalBackend))
    fail('INVALID_VALUE', 'exposeTable takes a whole table that lives in this thread.');
  const parent = parentOfThread();
  if (isExposed) fail('UNSUPPORTED', 'This worker already exposes a table. Start one worker for each table.');
  isExposed = true;

  const lock = holdLifeLock();
  const sayReady = (): void => parent.postMessage({ sluice: 'ready' } satisfies Greeting);
  parent.addEventListener('message', ({ data }: MessageEvent<Partial<Greeting> | null>) => {
    if (data?.sluice === 'hello') sayReady();
    else if (data?.sluice === 'connect') void lock.then((name) => serve(backend, data.port!, name));
  });
  sayReady();
}
