import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { freePorts, HOST } from './loopback.js';
import { CACHE, installOpenSearch } from './opensearch-install.js';

const START_TIMEOUT = 480_000;

export interface Cluster {
  /** The address of the first node, which manages the cluster. */
  readonly url: string;
  stopSecondNode(): Promise<void>;
  startSecondNode(): Promise<void>;
  stop(): Promise<void>;
}

/** OpenSearch refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  return { uid, gid };
}

class ClusterNode {
  private readonly folder: string;
  private child: ChildProcess | undefined;

  constructor(folder: string, settings: Record<string, unknown>) {
    const config = join(installOpenSearch().home, 'config');
    this.folder = folder;
    mkdirSync(join(folder, 'config'), { recursive: true });
    copyFileSync(join(config, 'log4j2.properties'), join(folder, 'config', 'log4j2.properties'));
    // The stock options write logs and dumps into the installation, which this user cannot.
    const options = readFileSync(join(config, 'jvm.options'), 'utf8').replace(
      /^.*(logs\/|HeapDump).*$/gm,
      '',
    );
    writeFileSync(join(folder, 'config', 'jvm.options'), options);
    const paths = { 'path.data': join(folder, 'data'), 'path.logs': join(folder, 'logs') };
    writeFileSync(join(folder, 'config', 'opensearch.yml'), JSON.stringify({ ...settings, ...paths }));
  }

  start(): void {
    const { folder } = this;
    const { home, java } = installOpenSearch();
    const user = unprivilegedUser();
    if (user) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, folder]);
    const log = openSync(join(folder, 'output.log'), 'w');
    const child = spawn(join(home, 'bin', 'opensearch'), {
      ...user,
      cwd: folder,
      stdio: ['ignore', log, log],
      env: {
        PATH: process.env.PATH,
        OPENSEARCH_JAVA_HOME: java,
        OPENSEARCH_JAVA_OPTS: '-Xms768m -Xmx768m',
        OPENSEARCH_PATH_CONF: join(folder, 'config'),
        OPENSEARCH_TMPDIR: folder,
      },
    });
    const kill = (): boolean => child.kill('SIGKILL');
    process.once('exit', kill);
    child.once('exit', () => {
      process.off('exit', kill);
      this.child = undefined;
    });
    this.child = child;
  }

  checkRunning(): void {
    if (this.child) return;
    const log = readFileSync(join(this.folder, 'output.log'), 'utf8');
    throw new Error(`An OpenSearch node has exited:\n${log.slice(-3000)}`);
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, 'exit');
  }
}

/**
 * Starts two nodes on free loopback ports. Their data is kept in the cache under `keepAs`; without that it is
 * removed when they stop.
 */
export async function startCluster({ keepAs }: { keepAs?: string } = {}): Promise<Cluster> {
  installOpenSearch();
  const folder = keepAs ? join(CACHE, keepAs) : mkdtempSync(join(CACHE, 'cluster-'));
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o755);
  const ports = await freePorts(4);
  const url = `http://${HOST}:${ports[0]}`;
  const nodes = ['first', 'second'].map(
    (name, i) =>
      new ClusterNode(join(folder, name), {
        'cluster.name': 'rx-sluice',
        'node.name': name,
        'node.roles': i === 0 ? ['cluster_manager', 'data'] : ['data'],
        'network.host': HOST,
        'http.port': ports[i],
        'transport.port': ports[2 + i],
        'discovery.seed_hosts': [`${HOST}:${ports[2]}`],
        'cluster.initial_cluster_manager_nodes': ['first'],
        'cluster.routing.allocation.disk.threshold_enabled': false,
      }),
  );

  async function whenHealthy(): Promise<void> {
    const health = `${url}/_cluster/health?wait_for_nodes=2&wait_for_status=green&timeout=1s`;
    for (const deadline = Date.now() + START_TIMEOUT; Date.now() < deadline; await setTimeout(500)) {
      for (const node of nodes) node.checkRunning();
      if ((await fetch(health).catch(() => undefined))?.ok) return;
    }
    throw new Error(`OpenSearch was not ready within ${START_TIMEOUT / 1000} s.`);
  }

  async function stop(): Promise<void> {
    await Promise.all(nodes.map((node) => node.stop(keepAs ? 'SIGTERM' : 'SIGKILL')));
    if (!keepAs) rmSync(folder, { recursive: true, force: true });
  }

  try {
    for (const node of nodes) node.start();
    await whenHealthy();
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    url,
    stop,
    stopSecondNode: () => nodes[1].stop('SIGKILL'),
    startSecondNode() {
      nodes[1].start();
      return whenHealthy();
    },
  };
}
