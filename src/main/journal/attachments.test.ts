import { randomBytes } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { commandInput, commentInput, EMPTY_HEAD, pathInput } from '@parley/agent-chat';
import { SAMPLE_RESULT, sample } from '@parley/agent-chat/testing';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HistoryRig } from '../../../e2e/support/history-rig.ts';
import { RELEASE_AFTER_MS } from '../chats/chats.ts';
import { Database } from './database.ts';

vi.mock('node:fs', { spy: true });

let rig;
beforeEach(async () => (rig = await new HistoryRig().start()));
afterEach(async () => {
  vi.useRealTimers();
  await rig.remove();
});

const image = (name = 'shot.png', bytes = 100_000) => ({
  type: 'attachment',
  name,
  mimeType: 'image/png',
  data: randomBytes(bytes).toString('base64'),
});
const text = (value) => ({ type: 'text', text: value });
const PASTE = text(`\ufeff${'世界\r\n'.repeat(5000)}needle`);

const folder = () => join(rig.data, 'attachments');
const files = () => (existsSync(folder()) ? readdirSync(folder()).toSorted() : []);
const idsOf = (...parts) => parts.map(({ stored }) => String(stored.id)).toSorted();
const newChat = (copyOf) =>
  rig.chats.add({ folder: '/project', agentKind: 'claude', title: 'Chat', updatedAt: 0 }, copyOf);
const promptsOf = (id) =>
  [...rig.content(id).transcript].map(({ content }) => content.map(({ index: _index, ...part }) => part));
const wholePromptsOf = (id) =>
  promptsOf(id).map((input) => rig.store.withContents(input).map(({ stored: _stored, ...part }) => part));

async function record(id, ...events) {
  const { log } = await rig.chats.get(id);
  for (const event of events) log.record(event);
  await log.flush();
}
const turn = (turnID, input, result = SAMPLE_RESULT) => [
  sample('turnStarted', { turnID }),
  sample('userMessage', { turnID, id: turnID, input }),
  sample('sessionEnd', { turnID, result }),
];
const queued = (input) =>
  sample('messageQueued', { turnID: null, message: { id: 'm', input, isSteering: false } });
async function erase(id) {
  await rig.chats.delete(id);
  await rig.start();
}
async function exported(id, format) {
  const path = join(rig.root, `export.${format}`);
  await rig.service.export(rig.chats.summary(id), format, path);
  return path;
}

test('content is stored once, and drafts, heads and events hold only references', async () => {
  const [id, input] = [await newChat(), [image(), PASTE]];
  await rig.chats.saveView(id, { attachments: input });
  const written = files().map((name) => statSync(join(folder(), name), { bigint: true }).mtimeNs);
  await record(id, queued(input), ...turn('one', input), ...turn('two', input));

  expect(files().map((name) => statSync(join(folder(), name), { bigint: true }).mtimeNs)).toEqual(written);
  expect(written).toHaveLength(2);
  const { head, events, view } = rig.store.snapshot(id);
  for (const json of [head, events, JSON.stringify(view)]) expect(json.length).toBeLessThan(6000);
  expect(wholePromptsOf(id)).toEqual([input, input]);
});

test('an attachment stays while a draft, a queue or a turn has it, and goes a little after', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const id = await newChat();
  const [removed, drafted, waiting, sent] = await rig.chats.addToDraft(id, [
    image(),
    image(),
    image(),
    image(),
  ]);
  await record(id, queued([waiting]), ...turn('one', [sent]));
  await rig.chats.saveView(id, { attachments: [drafted] });
  await vi.advanceTimersByTimeAsync(RELEASE_AFTER_MS - 1);
  expect(files()).toEqual(idsOf(removed, drafted, waiting, sent));

  // Edit takes a message out of the queue before the window puts it in the draft.
  await record(id, sample('messageDequeued', { turnID: null, id: 'm' }));
  await vi.advanceTimersByTimeAsync(1000);
  await rig.chats.saveView(id, { attachments: [drafted, waiting] });
  await vi.advanceTimersByTimeAsync(RELEASE_AFTER_MS);
  expect(files()).toEqual(idsOf(drafted, waiting, sent));

  await record(id, queued([waiting]));
  await rig.chats.saveView(id, { attachments: [] });
  await rig.start();
  expect(files()).toEqual(idsOf(waiting, sent));
});

test('erasing a chat erases its attachments, but not those that a fork or another draft has', async () => {
  const [id, other] = [await newChat(), await newChat()];
  await record(id, ...turn('one', [image()]), ...turn('two', [image(), image(), PASTE]));
  await rig.chats.addToDraft(id, [image()]);
  const [[forked], [shared]] = promptsOf(id);
  const fork = await newChat({ chatID: id, turns: { last: 'one' }, head: EMPTY_HEAD });
  await rig.chats.saveView(other, { attachments: [shared] });

  await erase(id);
  expect(files()).toEqual(idsOf(forked, shared));
  await erase(fork);
  await erase(other);
  expect(files()).toEqual([]);
});

test('a file that is cut short or missing is named, and attaching it again repairs it', async () => {
  const [id, part] = [await newChat(), image('plan.png')];
  const input = await rig.chats.addToDraft(id, [part]);
  const path = join(folder(), input[0].stored.id);
  for (const spoil of [() => truncateSync(path, 10), () => rmSync(path)]) {
    spoil();
    expect(() => rig.store.withContents(input)).toThrow('plan.png is missing');
    await rig.chats.addToDraft(id, [part]);
    expect(rig.store.withContents(input)).toMatchObject([part]);
  }
  expect(() => rig.store.attachment('../journal.db')).toThrow('pattern');
});

const CARDS = [
  pathInput('/tmp/a "b"\nc', true),
  commandInput('npm test', '$ npm test\n1 failed\n[exit code 1]'),
  commentInput('src/a.ts:2', 'Why?\nSay more.', 'const a = `b`;'),
];

test('exports hold every attachment and card, and one opens whole once the chat is erased', async () => {
  const [id, input] = [await newChat(), [image(), PASTE, ...CARDS, text('Look')]];
  await record(id, ...turn('one', input));
  const markdown = readFileSync(await exported(id, 'md'), 'utf8');
  for (const part of [
    `Attached: shot.png\n\n![Image](data:image/png;base64,${input[0].data})`,
    PASTE.text,
    '**Ran a command**\n\n```console\n$ npm test\n1 failed\n[exit code 1]\n```',
    '```\nconst a = `b`;\n```\n\n```text\nWhy?\nSay more.\n```',
  ])
    expect(markdown.replaceAll('\\', '')).toContain(part);

  const path = await exported(id, 'jsonl');
  await erase(id);
  expect(files()).toEqual([]);
  expect(wholePromptsOf(await rig.library.openFile(path))).toEqual([input]);
});

test('an export cannot name another chat’s attachment', async () => {
  const [secret] = await rig.chats.addToDraft(await newChat(), [PASTE]);
  const header = { type: 'parley', version: 1, title: 'Bad', folder: '/project', agentKind: 'claude' };
  const lines = [header, ...turn('one', [{ ...secret, text: 'Harmless' }])];
  writeFileSync(join(rig.root, 'bad.jsonl'), lines.map((line) => JSON.stringify(line)).join('\n'));
  expect(wholePromptsOf(await rig.library.openFile(join(rig.root, 'bad.jsonl')))).toEqual([
    [text('Harmless')],
  ]);
});

test('a prompt from before journal version 4 holds its own content, which is still exported and handed off', async () => {
  const [id, input] = [await newChat(), [image(), PASTE]];
  await record(id, ...turn('one', [text('Look')]));
  const database = new Database(join(rig.data, 'journal.db'));
  database.run(
    "UPDATE events SET json = json_set(json, '$.input', json(?)) WHERE json ->> 'type' = 'userMessage'",
    JSON.stringify(input),
  );
  database.close();

  expect(rig.service.briefAttachments(id)).toMatchObject(input);
  const path = await exported(id, 'jsonl');
  await erase(id);
  expect(wholePromptsOf(await rig.library.openFile(path))).toEqual([input]);
});

test('the start of a stored text is never recalled as if it were the prompt', async () => {
  const id = await newChat();
  await record(id, ...turn('one', [text('Typed')]), ...turn('two', [PASTE]), ...turn('three', [CARDS[0]]));
  expect(rig.store.latestPrompts([id], 10)).toEqual(['Typed']);
});

test('a hand-off takes each attachment once, less those that were refused or would fill the context', async () => {
  const [id, kept] = [await newChat(), image('kept.png')];
  const refusal = { ...SAMPLE_RESULT, outcome: 'failed', error: { kind: 'badRequest', message: 'No' } };
  await record(
    id,
    ...turn('one', [kept, PASTE, text('x'.repeat(300_000)), text('Look')]),
    ...turn('two', [image('refused.png')], refusal),
    ...turn('three', [kept]),
  );
  expect(rig.service.briefAttachments(id)).toMatchObject([PASTE, { name: 'kept.png', isOptional: true }]);
});

test('a full disk is named as the reason that an attachment was not stored', async () => {
  const id = await newChat();
  vi.mocked(writeFileSync).mockImplementationOnce(() => {
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  });
  await record(id, queued([PASTE]));
  expect(rig.chats.storageError?.message).toBe('The disk is full.');

  expect(await rig.chats.saveAll()).toBe(true);
  const [{ input }] = (await rig.chats.get(id)).log.head.queue;
  expect(rig.store.withContents(input)).toMatchObject([PASTE]);
});
