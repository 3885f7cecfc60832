import type { StoredRecord } from 'rx-sluice/store';
import { type Action, TEAM } from './scenarios.js';

/** The records as plain objects, with no layout. */
export class Oracle {
  readonly users = new Map<string, StoredRecord>();
  team: StoredRecord | undefined;

  /** `n` makes each written value different from all others. */
  apply(action: Action, n: number) {
    if (action.op === 'team') this.team = { code: TEAM, n, lead: action.lead };
    else if (action.op === 'put') this.users.set(action.id, { id: action.id, n, ...action.links });
    else if (action.op === 'update')
      this.users.set(action.id, { ...this.users.get(action.id), n, ...action.links });
    else if (action.op === 'delete') this.users.delete(action.id);
    else throw new Error(`${action.op} must not change data`);
  }

  resolveUser(id: string) {
    const user = this.users.get(id);
    const friends = user?.friends.flatMap((friend: string) => this.users.get(friend) ?? []);
    return user && { ...user, friends, team: (user.team && this.team) ?? null };
  }

  resolveTeam() {
    return this.team && { ...this.team, lead: this.users.get(this.team.lead) ?? null };
  }

  copy() {
    return Object.assign(new Oracle(), { users: new Map(this.users), team: this.team });
  }
}

/** Whether the record, and each target by itself, was as `result` has it at one of these moments. */
export function explains(moments: Oracle[], id: string, result: StoredRecord | undefined) {
  const was = (value: unknown, at: (moment: Oracle) => unknown) =>
    moments.some((moment) => JSON.stringify(at(moment)) === JSON.stringify(value));
  const user = moments.map(({ users }) => users.get(id)).find((each) => each?.n === result?.n);
  if (!result) return was(undefined, ({ users }) => users.get(id));
  if (!user) return false;

  const left = [...result.friends];
  const hasFriends = user.friends.every((friend: string) =>
    was(left[0]?.id === friend ? left.shift() : undefined, ({ users }) => users.get(friend)),
  );
  const hasTeam = user.team ? was(result.team, ({ team }) => team ?? null) : result.team === null;
  return hasFriends && left.length === 0 && hasTeam;
}
