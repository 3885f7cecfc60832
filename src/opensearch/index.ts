export type { LoadFailure, LoadOptions, LoadProgress, LoadReport } from './load.js';
export { type OpenSearchOptions, type OpenSearchTable, openSearchTable } from './opensearch-table.js';
