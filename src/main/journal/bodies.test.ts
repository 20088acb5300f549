import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { EMPTY_HEAD } from '@parley/agent-chat';
import { sample } from '@parley/agent-chat/testing';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { fullOutput } from '../files/full-output.ts';
import { toRows } from './batch.ts';
import { Database } from './database.ts';
import { ChatReader } from './reader.ts';
import { JournalStore } from './store.ts';

let folder, database, store;

function place(path, make) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  make(join(folder, path));
}
const write = (path, text) => place(path, (file) => writeFileSync(file, text));
const link = (path, target) => place(path, (file) => symlinkSync(join(folder, target), file));

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'parley-bodies-'));
  database = new Database(join(folder, 'journal.db'));
  store = new JournalStore(database);
  store.createChat({ id: 'chat' }, JSON.stringify(EMPTY_HEAD));
  write('home/keys/secret.txt', 'secret');
  write('projects/other/tool-results/out.txt', 'another chat’s');
  write('projects/own/tool-results/out.txt', 'whole');
  link('projects/own/tool-results/link.txt', 'home/keys/secret.txt');
  link('projects/own/tasks', 'home/keys');
  link('dotfiles', 'projects');
  store.claimSession('other', 'another chat');
});
afterEach(() => rmSync(folder, { recursive: true }));

/** What exports and the index get, and what the card gets, for a path in the session `own`. */
async function stored(path, more = {}) {
  const output = { text: '', overflow: { type: 'file', path: `${folder}/${path}` } };
  const rows = toRows([
    sample('turnStarted'),
    sample('sessionInit'),
    sample('toolCallCompleted', { output }),
  ]);
  store.append({ ...rows, chatID: 'chat', firstSeq: 1, head: null, summary: null, ...more });
  return [
    new ChatReader(database, 'chat').wholeOutput('call'),
    await fullOutput(store.body('chat', 'call')).catch(({ message }) => message),
  ];
}

test.each([
  'home/keys/secret.txt',
  'projects/other/tool-results/out.txt',
  'projects/own/tool-results/../../../home/keys/secret.txt',
  'projects/own/tool-results/link.txt',
  'projects/own/tasks/secret.txt',
  'projects/own/tool-results/deleted.txt',
])('a stored path to %s is not read', async (path) => {
  expect(await stored(path)).toEqual([null, expect.stringContaining('not among this chat’s files')]);
});

test.each([
  ['in its own session’s folder', 'projects/own/tool-results/out.txt', {}],
  ['in an agent’s folder that is a link', 'dotfiles/own/tool-results/out.txt', {}],
  ['from the session that it was forked from', 'projects/own/tool-results/out.txt', { sessionIDs: [] }],
])('a chat’s output %s is read', async (_, path, more) => {
  expect(await stored(path, more)).toEqual(['whole', 'whole']);
});
