export type { Entry, Host, JobQueue, Notify, Stats, Storage, StoreBackend, Swap } from './backend.js';
export type { Collection } from './collection.js';
export { level } from './level/index.js';
export type { LevelDatabase } from './level/database.js';
export { STORE_LIMITS } from './limits.js';
export { memory } from './memory/index.js';
export { openStore, type Store, type StoreOptions } from './open-store.js';
export { costPolicy, type CostPolicyOptions, type Policy, type Usage } from './policy.js';
export type { RelayoutOptions, RelayoutProgress } from './relayout.js';
export type {
  CollectionSchema,
  Id,
  Layout,
  LayoutSetting,
  LinkSchema,
  ResolvedRecord,
  StoredRecord,
  StoreSchemas,
  WriteOptions,
  WrittenRecord,
} from './types.js';
