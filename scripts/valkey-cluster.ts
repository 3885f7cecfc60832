// `npm run valkey` starts a cluster of three nodes and keeps it until Ctrl-C.
import { once } from 'node:events';
import { startValkey } from './valkey.js';

const cluster = await startValkey(3);
console.log(
  `A cluster is on 127.0.0.1, ports ${cluster.ports.join(', ')}. Ctrl-C stops it and deletes its data.`,
);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await cluster.stop();
