import { randomUUID } from 'node:crypto';
import { Client } from '@opensearch-project/opensearch';
import type { Schema } from 'rx-sluice';
import { type OpenSearchOptions, openSearchTable } from 'rx-sluice/opensearch';
import { onTestFinished } from 'vitest';

export const TWO_SHARDS = { number_of_shards: 2, number_of_replicas: 0 };

/** Makes clients and indexes that last until the test ends. */
export class Site {
  url!: string;

  client(url: string | string[] = this.url): Client {
    const client = new Client({ node: url });
    onTestFinished(() => client.close());
    return client;
  }

  indexName(): string {
    const index = `spec-${randomUUID()}`;
    const client = this.client();
    onTestFinished(async () => {
      await client.indices.delete({ index, ignore_unavailable: true });
    });
    return index;
  }

  async open<const S extends Schema>(schema: S, options: OpenSearchOptions & { url?: string } = {}) {
    const { url, ...others } = options;
    const [index, client] = [this.indexName(), this.client(url)];
    const table = await openSearchTable(client, index, schema, { settings: TWO_SHARDS, ...others });
    await this.client().cluster.health({ index, wait_for_status: 'green' });
    onTestFinished(() => table.dispose());
    return { table, client, index };
  }
}
