import { execFile } from 'node:child_process';
import { bundle } from './bundle.js';

export const program = await bundle('src/cli/sluice.ts');

export function runNode(file: string, args: string[]) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(process.execPath, [file, ...args], (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

export const sluice = (...args: string[]) => runNode(program, args);
