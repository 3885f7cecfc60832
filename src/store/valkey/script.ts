import { createHash } from 'node:crypto';
import type { Connection } from './connection.js';

/** Runs on the node that has the keys, which are the first `keyCount` arguments. */
export type Script<R> = (
  connection: Connection,
  keyCount: number,
  args: readonly (string | number)[],
) => Promise<R>;

/** Stands in for `defineCommand`, whose commands reach the wrong node of a cluster if their number of keys varies. */
export function script<R>(lua: string): Script<R> {
  const digest = createHash('sha1').update(lua).digest('hex');
  return (connection, keyCount, args) =>
    connection.evalsha(digest, keyCount, args as never).catch((error: Error) => {
      if (!error.message.startsWith('NOSCRIPT')) throw error;
      return connection.eval(lua, keyCount, args as never);
    }) as Promise<R>;
}
