/** Part of the stored format, as is `bucketOf`. */
export const BUCKETS: readonly number[] = Array.from({ length: 64 }, (_, bucket) => bucket);

/** How many of a collection's deletions a bucket lists. A watcher that is further behind checks all its rows. */
export const DELETIONS_KEPT = 256;

/** FNV-1a over UTF-16 code units. Its top bits are the well mixed ones. */
export function bucketOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  return hash >>> 26;
}

/**
 * Names the server's keys. A cluster is atomic only within a slot, so each record shares a hash tag with its
 * bucket's bookkeeping. The tag comes first, where braces in an id cannot displace it.
 */
export class KeySpace {
  readonly prefix: string;
  private readonly tags: readonly string[];

  constructor(prefix: string) {
    this.prefix = prefix;
    this.tags = BUCKETS.map((bucket) => `{${prefix}:${bucket}}`);
  }

  entry(key: string): string {
    return `${this.tags[bucketOf(key)]}e/${key}`;
  }

  referrers(key: string): string {
    return `${this.tags[bucketOf(key)]}r/${key}`;
  }

  dirty(bucket: number): string {
    return `${this.tags[bucket]}d`;
  }

  /** A collection's keys in a bucket, sorted by when they were last written. */
  changes(bucket: number, collection: string): string {
    return `${this.tags[bucket]}c/${collection}`;
  }

  /** The keys that it has lost most recently, sorted likewise. */
  deletions(bucket: number, collection: string): string {
    return `${this.tags[bucket]}g/${collection}`;
  }

  floor(bucket: number): string {
    return `${this.tags[bucket]}f`;
  }

  channel(collection: string): string {
    return `${this.prefix}/${collection}`;
  }
}
