import { expose } from 'comlink';
import { FileIndex } from './file-index.ts';

let index = new FileIndex('');
let indexed = '';

const finder = {
  load(listing: string): void {
    if (listing !== indexed) index = new FileIndex((indexed = listing));
  },
  search: (query: string): string[] => index.search(query),
};
export type Finder = typeof finder;

expose(finder);
