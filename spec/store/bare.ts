// Bundled by options.spec.ts, and run where no optional peer is installed.
import { openStore } from 'rx-sluice/store';

const schemas = { notes: { key: 'id' } };
const db = await openStore(schemas);
await db.notes.put({ id: 1 });
console.log(JSON.stringify(await db.notes.get(1)));
await openStore(schemas, { path: process.argv[2] }).catch((error) => console.log(error.message));
