import { parseArgs } from 'node:util';
import { fail, show } from '../schema/errors.js';
import { checkLayout } from '../store/definition.js';
import type { Id, LayoutSetting } from '../store/types.js';

export const USAGE = `Usage: sluice relayout <collection> [id] (--path <folder> | --url <url>) [options]

Converts one record, or a whole collection. It is safe to interrupt and to run again.

  --to <layout>     embed or reference pins the layout, and auto unpins it. Left out, pins
                    stay and each record gets the layout that it should have.
  --dry-run         Count what would change, and write nothing.
  --number          The id is a number, not a string.
  --path <folder>   A store in a folder, which no other process has open.
  --url <url>       A store on Valkey or Redis: redis://host:port, or rediss:// for TLS.
                    For a cluster, name any one node.
  --prefix <text>   The prefix that was given to valkey().
  -h, --help        Show this text.`;

export type Place = { readonly path: string } | { readonly url: string; readonly prefix: string | undefined };

export interface Command {
  readonly collection: string;
  readonly id: Id | undefined;
  readonly layout: LayoutSetting | undefined;
  readonly dryRun: boolean;
  readonly place: Place;
}

function refuse(problem: string): never {
  return fail('INVALID_VALUE', `${problem} See sluice --help.`);
}

/** `undefined` asks for help. */
export function parseCommand(args: string[]): Command | undefined {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      to: { type: 'string' },
      'dry-run': { type: 'boolean', default: false },
      number: { type: 'boolean' },
      path: { type: 'string' },
      url: { type: 'string' },
      prefix: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help || args.length === 0) return undefined;

  const [name, collection, id] = positionals as (string | undefined)[];
  const { to, path, url, prefix, number } = values;
  if (name !== 'relayout') refuse(`The only command is relayout, not ${show(name)}.`);
  if (!collection || positionals.length > 3) refuse('Name a collection, and at most one id.');
  if (!path === !url) refuse('Give either --path or --url.');
  if (path && prefix !== undefined) refuse('--prefix goes with --url.');
  if (number && !(id?.trim() && Number.isFinite(Number(id))))
    refuse(`--number needs a numeric id, not ${show(id)}.`);
  return {
    collection,
    id: number ? Number(id) : id,
    layout: to === undefined ? undefined : checkLayout(to),
    dryRun: values['dry-run'],
    place: path ? { path } : { url: url!, prefix },
  };
}
