export { connectTable } from './connect-table.js';
export { exposeTable } from './expose-table.js';
export type { AnyWorker } from './threads.js';
