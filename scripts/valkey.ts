// Installs Valkey from conda-forge and runs it on loopback, for the tests and the benchmark.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Cluster, Redis } from 'ioredis';
import { freePorts, HOST } from './loopback.js';

const VERSION = '9.1.0';
const SLOTS = 16_384;
const PREFIX = fileURLToPath(new URL(`../node_modules/.cache/valkey-${VERSION}`, import.meta.url));
/** What docs/store.md asks of a server. */
const DURABLE = { appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction', save: '' };

async function install(): Promise<string> {
  const server = process.env.VALKEY_SERVER || join(PREFIX, 'bin/valkey-server');
  if (process.env.VALKEY_SERVER || existsSync(server)) return server;
  const args = [
    'create',
    '-y',
    '-p',
    PREFIX,
    '--override-channels',
    '-c',
    'conda-forge',
    `valkey-server=${VERSION}`,
  ];
  await promisify(execFile)('micromamba', args).catch((cause: unknown) => {
    throw new Error('Could not install Valkey. Install micromamba, or set VALKEY_SERVER to a server.', {
      cause,
    });
  });
  return server;
}

export class ValkeyNode {
  readonly port: number;
  private readonly program: string;
  private readonly settings: Record<string, string | number>;
  private child: ChildProcess | undefined;
  private readonly killNow = (): void => void this.child?.kill('SIGKILL');

  constructor(program: string, port: number, settings: Record<string, string | number>) {
    this.program = program;
    this.port = port;
    this.settings = { bind: HOST, port, ...DURABLE, ...settings };
  }

  async start(): Promise<void> {
    const args = Object.entries(this.settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    this.child = spawn(this.program, args, { stdio: 'ignore' });
    process.once('exit', this.killNow);
    await once(this.child, 'spawn');
    await this.waitFor('loading:0', 'INFO');
  }

  /** A crash: the server gets no chance to save. */
  async kill(): Promise<void> {
    process.off('exit', this.killNow);
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
  }

  async call(command: string, ...args: (string | number)[]): Promise<unknown> {
    const client = new Redis({ host: HOST, port: this.port, retryStrategy: null }).on('error', () => {});
    return client.call(command, ...args).finally(() => client.disconnect());
  }

  async waitFor(text: string, command: string, ...args: string[]): Promise<void> {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
      if (this.child?.exitCode !== null) throw new Error(`Valkey on port ${this.port} has exited.`);
      if (String(await this.call(command, ...args).catch(String)).includes(text)) return;
    }
    throw new Error(`Valkey on port ${this.port} never reported ${text}.`);
  }
}

export interface Valkey {
  readonly nodes: readonly ValkeyNode[];
  readonly ports: readonly number[];
  readonly url: string;
  /** Resolves once every node serves its slots. */
  healthy(): Promise<void>;
  stop(): Promise<void>;
}

/** A client for what `startValkey` started. The caller disconnects it. */
export function connectTo(ports: readonly number[], enableAutoPipelining = true): Redis | Cluster {
  const nodes = ports.map((port) => ({ host: HOST, port }));
  const client =
    nodes.length > 1
      ? new Cluster(nodes, { enableAutoPipelining })
      : new Redis({ ...nodes[0], enableAutoPipelining });
  client.on('error', () => {});
  return client;
}

/** One server, or a cluster of several, with its data in a temporary folder. */
export async function startValkey(size: number): Promise<Valkey> {
  const program = await install();
  const folder = await mkdtemp(join(tmpdir(), 'sluice-valkey-'));
  const ports = await freePorts(size * 2);
  const busPorts = ports.splice(size);
  const nodes = await Promise.all(
    ports.map(async (port, i) => {
      const cluster = { 'cluster-enabled': size > 1 ? 'yes' : 'no', 'cluster-port': busPorts[i] };
      return new ValkeyNode(program, port, { dir: await mkdtemp(join(folder, 'node-')), ...cluster });
    }),
  );
  const healthy = async (): Promise<void> => {
    if (size > 1) await Promise.all(nodes.map((node) => node.waitFor('cluster_state:ok', 'CLUSTER', 'INFO')));
  };
  const stop = async (): Promise<void> => {
    await Promise.all(nodes.map((node) => node.kill()));
    await rm(folder, { recursive: true, force: true });
  };

  try {
    await Promise.all(nodes.map((node) => node.start()));
    for (const [i, node] of size > 1 ? nodes.entries() : []) {
      const [first, end] = [i, i + 1].map((share) => Math.floor((SLOTS * share) / size));
      await node.call('CLUSTER', 'ADDSLOTSRANGE', first, end - 1);
      await node.call('CLUSTER', 'SET-CONFIG-EPOCH', i + 1);
      for (let j = 0; j < i; j++) await node.call('CLUSTER', 'MEET', HOST, ports[j], busPorts[j]);
    }
    await healthy();
  } catch (error) {
    await stop();
    throw error;
  }
  return { nodes, ports, url: `redis://${HOST}:${ports[0]}`, healthy, stop };
}
