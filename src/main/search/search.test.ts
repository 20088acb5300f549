import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { fold, hasEveryTerm, parseQuery, passageKey } from '@parley/agent-chat';
import { sample } from '@parley/agent-chat/testing';
import { across, HistoryRig } from '../../../e2e/support/history-rig.ts';
import { SavedTranscript, thought } from '../../../e2e/support/saved-transcript.ts';
import { Database } from '../journal/database.ts';
import { APPLICATION_ID } from '../journal/schema.ts';
import { PIECE_SIZE } from './index-file.ts';
import { SearchService } from './search-service.ts';
import { Search } from './search.ts';

let rig;
beforeEach(async () => (rig = await new HistoryRig().start()));
afterEach(() => rig.remove());

const transcript = (at) => new SavedTranscript('/project', at);
const isOnDisk = (text) =>
  readdirSync(rig.data).some((name) => readFileSync(join(rig.data, name)).includes(text));

async function add(saved) {
  const id = await rig.library.openFile(saved.save(rig.config));
  await rig.search.update();
  return id;
}

async function search(query, more) {
  const hits = [];
  let cursor = null;
  do {
    const page = await rig.search.search({ query, kind: null, chatIDs: null, cursor, count: 50, ...more });
    hits.push(...page.hits);
    ({ cursor } = page);
  } while (cursor !== null);
  return hits;
}

const find = (chatID, query, target = { index: 0 }) => rig.search.find({ chatID, query, target });

const targetOf = (place) => ({ turnID: place.turnID, passageKey: passageKey(place) });

test('Search and Find agree with a plain scan, in the order of the ranking', async () => {
  const units = [
    ...Array.from('abAB1  \n"\'*_`~[>#\\(-^:%世界éßя🙂'),
    'e\u0301',
    '**',
    '](a)',
    '\\_',
    'abab',
    'baba ',
  ];
  const text = (maxLength) =>
    fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength, size: 'max' });
  // The padding puts its parts in different pieces, and some across a seam.
  const long = fc
    .array(text(30), { minLength: 2, maxLength: 3 })
    .map((parts) => parts.join('.'.repeat(PIECE_SIZE - 25)));
  const passage = fc.oneof({ weight: 15, arbitrary: text(40) }, long).map((body) => `<${body}`);
  const turns = fc.array(fc.tuple(passage, passage, passage), { minLength: 10, maxLength: 30, size: 'max' });
  const chats = [];
  for (const [index, own] of fc.sample(turns, { seed: 6, numRuns: 5 }).entries()) {
    const saved = transcript((1 + ((index * 3) % 5)) * 1e9).line({ type: 'custom-title', customTitle: '0' });
    for (const [prompt, reply, output] of own) saved.user(prompt).reply(reply).command('0', output);
    chats.push({ id: await add(saved), at: saved.at, turns: own });
  }
  chats.sort((a, b) => b.at - a.at);

  const texts = chats.flatMap((chat) => chat.turns.flat()).map((body) => body.replace(/\.{20,}/g, '.'));
  const excerpt = fc
    .tuple(fc.constantFrom(...texts), fc.nat(30), fc.integer({ min: 1, max: 9 }), fc.boolean())
    .map(([body, from, length, isBare]) =>
      Array.from(isBare ? body.replace(/\]\(a\)|\\(?=_)|\*\*|`/g, '') : body)
        .slice(from, from + length)
        .join(''),
    );
  const term = fc.oneof(
    text(4),
    excerpt,
    excerpt.map((words) => `"${words}"`),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(term, { minLength: 1, maxLength: 2 }), async (terms) => {
      const typed = terms.join(' ');
      const query = parseQuery(typed);
      const scanned = ['prompt', 'reply', 'output'].flatMap((kind, column) =>
        chats.flatMap(({ id, turns: own }) =>
          own
            .filter((turn) => query.terms.length > 0 && hasEveryTerm(fold(turn[column]), query))
            .map(() => `${kind} ${id}`),
        ),
      );
      const hits = await search(typed);
      expect(hits.map(({ place, chatID }) => `${place.kind} ${chatID}`)).toEqual(scanned);
      expect(hits.filter(({ snippet }) => !hasEveryTerm(fold(snippet), query))).toEqual([]);

      const [{ id }] = chats;
      const own = hits.filter(({ chatID }) => chatID === id);
      expect((await find(id, typed)).total > 0).toBe(own.length > 0);
      for (const { place } of own.slice(0, 3))
        expect((await find(id, typed, targetOf(place))).match).toMatchObject({ ...place, nth: 0 });
    }),
    { seed: Number(process.env.PARLEY_SEED ?? 6), numRuns: Number(process.env.PARLEY_RUNS ?? 200) },
  );
});

test('a phrase is found across the seam of two pieces, and words in pieces far apart', async () => {
  const padding = (length) => '.'.repeat(length);
  await add(
    transcript()
      .user('Go')
      .command('x', `first${padding(PIECE_SIZE - 10)}across the seam${padding(3 * PIECE_SIZE)}last`),
  );
  expect(await search('"across the seam"')).toHaveLength(1);
  expect(await search('last first')).toMatchObject([
    { snippet: expect.stringMatching(/^first\.+…\.+last$/) },
  ]);
  expect(await search('first absent')).toEqual([]);
});

test('the one prompt with a word comes before any number of newer replies and outputs', async () => {
  const newest = transcript(3e9).user('Newest');
  for (let count = 0; count < 120; count++) newest.command('x', `kestrel ${'.'.repeat(3000)}`);
  const ids = [];
  // Imported in neither order of their dates.
  for (const saved of [
    newest.reply('kestrel'),
    transcript(1e9).user('A kestrel').reply('Yes.'),
    transcript(2e9).user('Middle').reply('kestrel'),
  ])
    ids.push(await add(saved));
  const hits = (await search('kestrel')).map(({ chatID, place }) => `${ids.indexOf(chatID)} ${place.kind}`);
  expect(hits).toEqual(['1 prompt', '0 reply', '2 reply', ...Array(120).fill('0 output')]);

  const { log } = await rig.chats.get(ids[2]);
  await log.changeSummary({ updatedAt: 4e9 });
  expect((await search('kestrel'))[1].chatID).toBe(ids[2]);
});

test('a title is found as soon as it is changed, and is no second hit beside its prompt', async () => {
  const id = await add(transcript().user('Plan the launch').reply('Yes.'));
  expect(await search('launch')).toMatchObject([{ place: { kind: 'prompt' } }]);
  expect(await search('launch', { kind: 'title' })).toMatchObject([{ place: null }]);

  const { log } = await rig.chats.get(id);
  await log.changeSummary({ title: 'Été rollout' });
  expect(await search('rollout ete')).toMatchObject([{ chatID: id, place: null }]);
  expect([await search('rollout', { kind: 'prompt' }), await search('launch', { kind: 'title' })]).toEqual([
    [],
    [],
  ]);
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

test('an erased chat leaves neither its text nor its grams', async () => {
  await add(transcript().user('Stays').reply('plain words'));
  const id = await add(transcript().user('Goes').reply('qzxj'));
  expect(isOnDisk('qzx')).toBe(true);
  await rig.chats.delete(id);
  await rig.stop();
  expect(isOnDisk('qzx')).toBe(false);
  expect([(await search('qzxj')).length, (await search('plain')).length]).toEqual([0, 1]);
});

test.each([
  ['damaged', (path) => writeFileSync(path, readFileSync(path).fill(0xab, 4096))],
  ['from a newer version', (path) => new Database(path, ['', '', '']).close()],
])('an index that is %s is made again', async (_, spoil) => {
  await add(transcript().user('Go').reply('heliotrope'));
  spoil(join(rig.data, 'search.db'));
  await (await rig.start()).search.update();
  expect(await search('heliotrope')).toHaveLength(1);
});

test('an index from version 0.1 is erased, and answers say that they are incomplete until the new one is made', async () => {
  transcript().user('Go').reply('heliotrope').save(rig.config);
  await rig.scan();
  const paths = { journal: join(rig.data, 'journal.db'), index: join(rig.data, 'search.db') };
  const old = `PRAGMA application_id = ${APPLICATION_ID}; CREATE TABLE trigrams (text); INSERT INTO trigrams VALUES ('leaked')`;
  new Database(paths.index, [old]).close();
  expect(isOnDisk('leaked')).toBe(true);

  const [reader, writer, gate] = [
    new SearchService(paths),
    new SearchService(paths),
    Promise.withResolvers(),
  ];
  const held = {
    staleChats: async () => writer.staleChats(),
    index: (ids) => gate.promise.then(() => writer.index(ids)),
    tidy: async () => writer.tidy(),
  };
  const upgraded = new Search({
    indexPath: paths.index,
    useReader: (work) => work(across(reader)),
    useWriter: (work) => work(held),
    logError: (error) => rig.errors.push(error),
  });
  const ask = () =>
    upgraded.search({ query: 'heliotrope', kind: null, chatIDs: null, cursor: null, count: 50 });
  const updating = upgraded.update();
  expect(await ask()).toMatchObject({ hits: [], isIndexBehind: true });
  gate.resolve();
  await updating;
  expect(await ask()).toMatchObject({ hits: [{}], isIndexBehind: false });
  expect([isOnDisk('leaked'), rig.errors]).toEqual([false, []]);
});

test('a phrase is found across the cut in a reply that the limit on tokens stopped', async () => {
  const message = { id: 'cut', role: 'assistant', model: 'scripted', stop_reason: 'max_tokens' };
  const saved = transcript()
    .user('Go')
    .row({ type: 'assistant', message: { ...message, content: [{ type: 'text', text: 'A purple heli' }] } })
    .reply(thought('Go on.'), 'otrope grows.');
  const id = await add(saved);
  expect(await search('"purple heliotrope"')).toMatchObject([{ snippet: 'A purple heliotrope grows.' }]);
  expect(await find(id, '"purple heliotrope"')).toMatchObject({ total: 1 });
});

test("a reply's snippet has no Markdown marks, unless they are code or were searched for", async () => {
  const reply = [
    '## Kestrel',
    '> - A **bold `a*b`** *soft* ~~old~~ [link](https://a.b/c)',
    '| x | y |\n|---|--:|\n| 1 | 2 |',
    '```py\n# **kept**\n```',
    'src/**/*.ts, 2*3*4, __init__',
  ].join('\n\n');
  await add(transcript().user('**Kestrel**').reply(reply));
  expect((await search('kestrel')).map(({ snippet }) => snippet)).toEqual([
    '**Kestrel**',
    'Kestrel - A bold a*b soft old link x | y 1 | 2 # **kept** src/**/*.ts, 2*3*4, __init__',
  ]);
  expect(await search('a.b/c')).toMatchObject([{ snippet: expect.stringContaining('(https://a.b/c)') }]);
});
