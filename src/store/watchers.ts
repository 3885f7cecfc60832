import type { Host, Notify, Storage } from './backend.js';
import { collectionOf } from './keys.js';

interface Watcher {
  readonly host: Host;
  readonly collection: string;
  readonly notify: Notify;
}

/** The live tables of the stores that share an embedded back end in this process. */
export class Watchers {
  private readonly all = new Set<Watcher>();

  watchFor(host: Host): Storage['watch'] {
    return async (collection, notify) => {
      const watcher = { host, collection, notify };
      this.all.add(watcher);
      return () => void this.all.delete(watcher);
    };
  }

  /** The writer's own tables know already. */
  tell(key: string, writer?: Host): void {
    for (const { host, collection, notify } of this.all) {
      if (host !== writer && collection === collectionOf(key)) notify([key]).catch(host.report);
    }
  }
}
