#!/usr/bin/env node
import { messageOf } from '../schema/errors.js';
import { parseCommand, USAGE } from './arguments.js';
import { relayoutCommand } from './relayout-command.js';

async function main(): Promise<number> {
  const command = parseCommand(process.argv.slice(2));
  if (command) return relayoutCommand(command);
  console.log(USAGE);
  return 0;
}

main().then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    console.error(`sluice: ${messageOf(error)}`);
    process.exitCode = 1;
  },
);
