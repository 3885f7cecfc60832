import { parentPort, workerData } from 'node:worker_threads';
import { makeNotes, type Note } from './notes.js';

/* Search in a worker as one would write it without Sluice: a regular expression for each word. */

const notes = makeNotes(workerData.rows, workerData.seed);

function testFor(search: string): (note: Note) => boolean {
  const patterns = search
    .split(' ')
    .map((word, i, all) => new RegExp(`\\b${word}${i < all.length - 1 ? '\\b' : ''}`, 'i'));
  return ({ text }) => patterns.every((pattern) => pattern.test(text));
}

const handlers: Record<string, (search: string) => unknown> = {
  connect() {},
  count: (search) => notes.filter(testFor(search)).length,
  firstPage(search) {
    const [passes, page] = [testFor(search), [] as Note[]];
    for (let i = 0; i < notes.length && page.length < 20; i++) if (passes(notes[i])) page.push(notes[i]);
    return page;
  },
  createUniqueIndex() {
    const byCode = new Map<string, Note>();
    for (const note of notes) byCode.set(note.code, note);
    if (byCode.size < notes.length) throw new Error('Duplicate code.');
  },
};
parentPort!.on('message', ([name, [search]]) => parentPort!.postMessage(handlers[name](search)));
