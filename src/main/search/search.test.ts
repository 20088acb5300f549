import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { sample } from '@parley/agent-chat/testing';
import { HistoryRig } from '../../../e2e/support/history-rig.ts';
import { SavedTranscript, thought } from '../../../e2e/support/saved-transcript.ts';
import { Database } from '../journal/database.ts';
import { DOCUMENT_SIZE } from './index-file.ts';

let rig;
beforeEach(async () => (rig = await new HistoryRig().start()));
afterEach(() => rig.remove());

const transcript = () => new SavedTranscript('/project');

async function add(saved) {
  saved.save(rig.config);
  const chats = await rig.scan();
  await rig.search.update();
  return chats.at(-1).id;
}

async function search(query, more) {
  const hits = new Map();
  let cursor = null;
  do {
    const page = await rig.search.search({ query, kind: null, chatIDs: null, cursor, ...more });
    for (const hit of page.hits) hits.set(hit.key, hit);
    ({ cursor } = page);
  } while (cursor !== null);
  return [...hits.values()];
}

const find = (chatID, query, target = { index: 0 }) => rig.search.find({ chatID, query, target });

test('Search and Find agree with a plain scan, whatever the characters', async () => {
  const text = (maxLength) =>
    fc.string({
      unit: fc.constantFrom(...Array.from('abAB "\'*(-^:%_\\世界é🙂')),
      minLength: 1,
      maxLength,
      size: 'max',
    });
  const outputs = fc.sample(text(150), { seed: 6, numRuns: 300 });
  const saved = transcript().user('0');
  for (const output of outputs) saved.command('1', output);
  const chatID = await add(saved);
  await fc.assert(
    fc.asyncProperty(text(4), async (query) => {
      const counts = outputs.map((output) => output.toLowerCase().split(query.toLowerCase()).length - 1);
      expect(await search(query)).toHaveLength(counts.filter(Boolean).length);
      expect((await find(chatID, query)).total).toBe(counts.reduce((sum, count) => sum + count));
    }),
    { seed: 6, numRuns: 200 },
  );
});

test('a match is found across the seam of two documents, and its hit leads to that very match', async () => {
  const chatID = await add(
    transcript()
      .user('Go')
      .command('x', `getUser ${' '.repeat(DOCUMENT_SIZE - 12)}getUserName getUser`),
  );
  const [hit, ...others] = await search('UserNa');
  expect([hit.snippet, others]).toEqual([['…get', 'UserNa', 'me getUser'], []]);
  const target = { turnID: hit.place.turnID, passageKey: `output ${hit.place.id} `, offset: hit.offset };
  expect(await find(chatID, 'user', target)).toMatchObject({ total: 3, index: 1, match: { nth: 1 } });
});

test('accents match whether they are composed or not', async () => {
  await add(transcript().user('cafe\u0301.txt').reply('CAF\u00c9.txt'));
  expect(await search('caf\u00e9')).toHaveLength(2);
});

test('filters choose by kind and by chat', async () => {
  const id = await add(
    transcript().user('word').reply(thought('word'), 'word').command('word', 'word').edit('/a', 'x', 'word'),
  );
  await add(transcript().user('word').reply('Yes.'));
  const kinds = ['prompt', 'thinking', 'reply', 'tool', 'output', 'diff'];
  for (const kind of kinds)
    expect(await search('word', { kind, chatIDs: [id] })).toMatchObject([{ chatID: id, place: { kind } }]);
  expect(await search('word', { kind: 'prompt' })).toHaveLength(2);
});

test('a chat that grows is indexed once, and a rewound turn is not found', async () => {
  const saved = transcript().user('One').reply('kept');
  const fork = saved.leaf;
  saved.at = Date.now();
  const id = await add(saved.user('Two').command('first', 'dropped'));
  await add(saved.command('second', 'dropped').reply('Done.'));
  expect(await search('dropped')).toHaveLength(2);
  saved.leaf = fork;
  await add(saved.user('Three').reply('kept'));
  expect([
    (await search('dropped')).length,
    (await find(id, 'dropped')).total,
    (await search('kept')).length,
  ]).toEqual([0, 0, 2]);
});

test('Find sees a word that is split between batches, while its message still streams, and no abandoned text', async () => {
  const id = await rig.chats.add({ folder: '/project', agentKind: 'claude', title: 'Chat', updatedAt: 0 });
  const { log } = await rig.chats.get(id);
  const deltas = [
    [0, 'helio'],
    [0, 'trope'],
    [1, 'heliotrope'],
  ].map(([index, text]) => sample('textDelta', { index, text }));
  for (const event of [
    sample('turnStarted'),
    sample('messageStarted'),
    ...deltas,
    sample('blocksAbandoned', { fromIndex: 1 }),
  ]) {
    log.record(event);
    await log.flush();
  }
  expect((await find(id, 'heliotrope')).total).toBe(1);
});

test('an erased chat leaves neither its text nor its trigrams', async () => {
  await add(transcript().user('Stays').reply('plain words'));
  const id = await add(transcript().user('Goes').reply('qzxj'));
  const isOnDisk = () =>
    readdirSync(rig.data).some((name) => readFileSync(join(rig.data, name)).includes('qzx'));
  expect(isOnDisk()).toBe(true);
  await rig.chats.delete(id);
  await rig.stop();
  expect(isOnDisk()).toBe(false);
  expect([(await search('qzxj')).length, (await search('plain')).length]).toEqual([0, 1]);
});

test.each([
  ['damaged', (path) => writeFileSync(path, readFileSync(path).fill(0xab, 4096))],
  ['from a newer version', (path) => new Database(path, ['', '']).close()],
])('an index that is %s is made again', async (_, spoil) => {
  await add(transcript().user('Go').reply('heliotrope'));
  spoil(join(rig.data, 'search.db'));
  await (await rig.start()).search.update();
  expect(await search('heliotrope')).toHaveLength(1);
});
