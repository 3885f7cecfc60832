import { once } from 'node:events';
import { startCluster } from './opensearch-cluster.js';

/* `npm run opensearch`: a two-node cluster on loopback to try things on, until Ctrl+C. Given a name, it keeps its data. */

const cluster = await startCluster({ keepAs: process.argv[2] });
console.log(`OpenSearch is ready at ${cluster.url}. Press Ctrl+C to stop it.`);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await cluster.stop();
