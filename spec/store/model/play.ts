import { column, type Table } from 'rx-sluice';
import { memory, openStore, type Policy } from 'rx-sluice/store';
import { cost, NEVER, same, type Social, social } from '../support.js';
import { explains, Oracle } from './oracle.js';
import { type Action, IDS, type Scenario, TEAM } from './scenarios.js';
import { Stepper } from './stepper.js';

const COLUMNS = { id: column.string({ key: true }), n: column.number() };
const fickle: Policy = ({ size, links }) => ((size + links) % 2 ? 'embed' : 'reference');

function perform(db: Social, action: Action, n: number): Promise<unknown> {
  switch (action.op) {
    case 'put':
      return db.users.put({ id: action.id, n, ...action.links }, { layout: action.pin });
    case 'update':
      return db.users.update(action.id, { n, ...action.links }, { layout: action.pin });
    case 'delete':
      return db.users.delete(action.id);
    case 'team':
      return db.teams.put({ code: TEAM, n, lead: action.lead });
    case 'get':
      return db.users.get(action.id);
    case 'relayout':
      return db.users.relayout(action.id, action.layout);
    case 'settle':
      return db.settled();
  }
}

/**
 * Plays a scenario, and after every step compares all records with the oracle, which changes only at the step
 * that stores a write. Returns how many steps process 0 took.
 */
export async function play(scenario: Scenario, crashAt = Infinity) {
  const backend = memory();
  const schemas = social(scenario.layout, scenario.maxLinks);
  const errors: Error[] = [];
  const options = {
    jobDelay: NEVER,
    runJobs: false,
    policy: scenario.isFickle ? fickle : undefined,
    onError: (error: Error) => void errors.push(error),
  };
  const [oracle, stepper] = [new Oracle(), new Stepper()];
  const moments = [oracle.copy()];
  let values = 0;
  let table: Table<typeof COLUMNS> | undefined;
  /** For each id, the earliest moment that the table can be showing. */
  const shown = IDS.map(() => 0);

  async function start(process: number) {
    /** The writes under way. A store makes those to one key in the order of their calls. */
    const pending = new Set<{ key: string; onWrite(): void }>();
    const db = await openStore(schemas, {
      ...options,
      backend: stepper.gate(backend, process, (key) =>
        [...pending].find((write) => write.key === key)!.onWrite(),
      ),
    });
    if (process === 1 && scenario.isLive) table = await db.users.live(COLUMNS);
    return async (actions: readonly Action[]) => {
      for (const action of actions) {
        const [n, first] = [values++, moments.length - 1];
        let writes = 0;
        const onWrite = () => {
          writes++;
          oracle.apply(action, n);
          moments.push(oracle.copy());
        };
        const isWrite = !['get', 'relayout', 'settle'].includes(action.op);
        const write = { key: 'id' in action ? `users:"${action.id}"` : `teams:"${TEAM}"`, onWrite };
        if (isWrite) pending.add(write);
        const result = await perform(db, action, n);
        pending.delete(write);
        same(writes, Number(isWrite && result !== false));
        if ('id' in action && (action.op === 'get' || result === false)) {
          same(explains(moments.slice(first), action.id, (result || undefined) as never), true);
        }
      }
    };
  }

  // With a fixed layout it counts no reads, so looking changes nothing.
  const observer = await openStore(social('embed'), { ...options, backend });
  async function check() {
    for (const id of IDS) same(await observer.users.get(id), oracle.resolveUser(id));
    same(await observer.teams.get(TEAM), oracle.resolveTeam());
    IDS.forEach((id, i) => {
      if (!table) return;
      const n = table.get(id)?.n;
      shown[i] = moments.findIndex(({ users }, at) => at >= shown[i] && users.get(id)?.n === n);
      if (shown[i] < 0) throw new Error(`The live table went back in time for ${id}`);
    });
  }

  const runners = await Promise.all(scenario.processes.map((_, process) => start(process)));
  if (scenario.isStoreShared) runners.fill(runners[1], 2);
  await runners[0](scenario.start.map((links, i) => ({ op: 'put', id: IDS[i], links, pin: undefined })));
  stepper.isHolding = true;
  await stepper.run(
    runners.map((run, i) => run(scenario.processes[i])),
    scenario.schedule,
    crashAt,
    check,
  );

  const survivor = await openStore(schemas, { ...options, backend });
  await survivor.settled();
  await check();
  for (const id of table ? IDS : []) same(table!.get(id)?.n, oracle.users.get(id)?.n);
  await checkRecovered(observer, oracle);
  const storage = await backend.open({ stats: survivor.stats(), report: options.onError as never });
  same(await storage.dirtyKeys(), []);
  if (stepper.crashed.size === 0) {
    for (const id of IDS) {
      const links = linksTo(oracle, id);
      // An id with neither a record nor a link leaves nothing behind.
      same(
        (await storage.entry(`users:"${id}"`))?.state.links,
        links || oracle.users.has(id) ? links : undefined,
      );
    }
  }
  same(errors.map(String), []);
  return stepper.taken[0];
}

/** Right answers are not enough: no copy may be missing, and none left behind. */
async function checkRecovered(db: Social, oracle: Oracle) {
  for (const [id, { friends, team }] of oracle.users) {
    const others = [...new Set<string>(friends)].filter((friend) => friend !== id);
    const layouts = await Promise.all(others.map((friend) => db.users.layoutOf(friend)));
    if (team) layouts.push(await db.teams.layoutOf(team));
    const fetches = layouts.filter((layout) => layout !== 'embed').length;
    same(await cost(db, () => db.users.get(id)), { read: 1 + fetches, written: 0 });
  }
}

function linksTo({ users, team }: Oracle, id: string) {
  const referrers = [...users.values()].filter((user) => user.id !== id && user.friends.includes(id));
  return referrers.length + Number(team?.lead === id);
}
