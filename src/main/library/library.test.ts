import { appendFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { FIXTURES_FOLDER, fixtureEvents } from '../../../e2e/support/fixtures.ts';
import { HistoryRig } from '../../../e2e/support/history-rig.ts';
import { numberedLines, SavedTranscript, thought } from '../../../e2e/support/saved-transcript.ts';
import { replayContent } from '@parley/agent-chat';
import { describeChat, sample } from '@parley/agent-chat/testing';

let rig;
beforeEach(async () => (rig = await new HistoryRig().start()));
afterEach(async () => {
  await rig.remove();
  if (rig.errors.length > 0) throw rig.errors[0];
});

const transcript = (at) => new SavedTranscript('/project', at);
const usual = () =>
  transcript()
    .user('Héllo 世界')
    .reply(thought('Hmm.'), 'Looking.')
    .command('ls', 'a')
    .edit('/project/a', 'x', 'y')
    .reply('Done.')
    .user('More')
    .reply('Yes.');
const USUAL = [
  'user: Héllo 世界',
  'thinking: Hmm.',
  'assistant: Looking.',
  'Bash: completed',
  'Edit: completed',
  'assistant: Done.',
  '-- completed',
  'user: More',
  'assistant: Yes.',
  '-- completed',
];

const rowsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const indented = (text) =>
  rowsOf(text)
    .map((row) => `${JSON.stringify(row, null, 2)}\n`)
    .join('');

function write(name, text) {
  const path = join(rig.root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}
const open = async (text) => rig.lines(await rig.library.openFile(write('opened.jsonl', text)));
async function imported(saved) {
  saved.save(rig.config);
  await rig.scan();
  return rig.lines();
}

describe('a transcript', () => {
  test.each([
    ['as the CLI wrote it', (text) => text],
    ['with a BOM', (text) => `\ufeff${text}`],
    ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['with blank lines', (text) => `\n${text.replaceAll('\n', '\n \r\n\n')}`],
    ['with no final newline', (text) => text.trimEnd()],
    ['with CR alone', (text) => text.replaceAll('\n', '\r')],
    ['as an array', (text) => JSON.stringify(rowsOf(text))],
    ['as an indented array with a BOM', (text) => `\ufeff${JSON.stringify(rowsOf(text), null, 2)}`],
    ['as an array with a row on each line', (text) => `[\n${text.trim().replaceAll('\n', ',\n')}\n]`],
    ['indented', indented],
    ['with every line twice', (text) => text.replace(/.*\n/g, '$&$&')],
  ])('opens %s', async (_, vary) => {
    expect(await open(vary(usual().take()))).toEqual(USUAL);
    expect(rig.chats.summaries).toMatchObject([
      { title: 'Héllo 世界', folder: '/project', activity: 'idle', isUnread: false },
    ]);
  });

  test('loses only a line that is damaged or cut, and says which, once', async () => {
    const text = usual().take().replace('"Looking."', '"Look').slice(0, -30);
    const expected = [
      ...USUAL.slice(0, 2),
      'notice: Line 3 of the transcript is cut or damaged, and was skipped.',
      ...USUAL.slice(3, 8),
      'notice: Line 10 of the transcript is cut or damaged, and was skipped.',
      '-- stopped',
    ];
    expect(await open(text)).toEqual(expected);
    expect(await open(text)).toEqual(expected);
  });

  test('counts a reply’s tokens once, however many rows it has', async () => {
    await imported(transcript().user('Go').reply(thought('Hmm.'), 'One.', 'Two.'));
    expect(rig.content().turns.at(0).entries.last().result.usage).toMatchObject({
      inputTokens: 100,
      outputTokens: 10,
    });
  });

  test('shows commands as typed, and none of the CLI’s own writing as the user’s', async () => {
    const saved = transcript()
      .user('<local-command-caveat>Caveat</local-command-caveat>', { isMeta: true })
      .user(
        '<command-name>/model</command-name>\n<command-message>model</command-message>\n<command-args>fast</command-args>',
      )
      .user('<local-command-stdout>Set to \u001b[1mfast\u001b[22m</local-command-stdout>')
      .user([
        { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
        { type: 'text', text: 'What is <system-reminder> for?\n<system-reminder>Hidden</system-reminder>' },
        { type: 'image', source: { data: 'AAAA', media_type: 'image/png' } },
      ])
      .reply('So far')
      .user([{ type: 'text', text: '[Request interrupted by user]' }])
      .row({
        type: 'system',
        subtype: 'compact_boundary',
        compactMetadata: { trigger: 'auto', preTokens: 9 },
      })
      .user('This session is being continued', { isCompactSummary: true });
    expect(await imported(saved)).toEqual([
      'user: /model fast',
      'system: ```\nSet to fast\n```',
      '-- completed',
      'attachment: Image',
      'user: What is <system-reminder> for?',
      'assistant: So far',
      'compacted: auto',
      '-- stopped',
    ]);
    expect(rig.chats.summaries[0].title).toBe('What is <system-reminder> for?');
  });

  test('shows the active branch after a rewind, even one back to an abandoned branch', async () => {
    const saved = transcript().user('One').reply('1');
    const fork = saved.leaf;
    const first = saved.user('Wrong').reply('2').leaf;
    await imported(saved);
    saved.leaf = fork;
    const prompts = async () => (await imported(saved)).filter((line) => line.startsWith('user'));
    saved.user('Right').reply('3');
    expect(await prompts()).toEqual(['user: One', 'user: Right']);
    saved.leaf = first;
    saved.user('Back').reply('4');
    expect(await prompts()).toEqual(['user: One', 'user: Wrong', 'user: Back']);
  });

  test.each(['inline', 'in its own file'])('nests a subagent that is %s', async (where) => {
    const saved = transcript()
      .user('Go')
      .reply({
        type: 'tool_use',
        id: 'task',
        name: 'Task',
        input: { description: 'Look', prompt: 'Look around' },
      });
    const rows = transcript()
      .user('Look around')
      .command('ls', 'a')
      .reply('Seen.')
      .take()
      .replaceAll('"isSidechain":false', '"isSidechain":true');
    if (where === 'inline') saved.line(rows);
    else write(`config/projects/-project/${saved.id}/subagents/agent-a1.jsonl`, rows);
    saved
      .user([{ type: 'tool_result', tool_use_id: 'task', content: 'Seen.' }], {
        toolUseResult: { agentId: 'a1' },
      })
      .reply('Done.');
    expect(await imported(saved)).toEqual([
      'user: Go',
      'Task: completed',
      '  Bash: completed',
      '  assistant: Seen.',
      'assistant: Done.',
      '-- completed',
    ]);
    expect(await open(rows)).toEqual([
      'user: Look around',
      'Bash: completed',
      'assistant: Seen.',
      '-- completed',
    ]);
  });

  test('has its long outputs copied from beside it, and from nowhere else', async () => {
    const secret = write('secret.txt', 'secret');
    const saved = transcript().user('Go');
    write(`config/projects/-project/${saved.id}/tool-results/out.txt`, 'the whole output');
    symlinkSync(secret, join(rig.config, `projects/-project/${saved.id}/tool-results/link.txt`));
    for (const persistedOutputPath of ['/moved/tool-results/out.txt', secret, '/moved/tool-results/link.txt'])
      saved.call('Bash', { command: 'cat' }, '', { stdout: 'the', persistedOutputPath });
    await imported(saved);
    const bodies = [...rig.content().toolCalls].map(({ id }) =>
      rig.store.body(rig.chats.summaries[0].id, id),
    );
    expect(bodies).toEqual([{ text: 'the whole output', path: null }, undefined, undefined]);
  });
});

describe('following', () => {
  test('gives the same chat wherever the writes fall, and across restarts', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.integer({ min: 1, max: 1500 }), fc.boolean()), { minLength: 4, maxLength: 8 }),
        async (steps) => {
          const saved = transcript(Date.now());
          const path = saved.save(rig.config);
          const bytes = Buffer.from(
            saved
              .user(saved.id)
              .command('ls', '世界'.repeat(300))
              .reply('Done.')
              .user('More')
              .reply('Yes.')
              .take(),
          );
          let offset = 0;
          for (const [length, restarts] of [...steps, [bytes.length, false]]) {
            appendFileSync(path, bytes.subarray(offset, (offset += length)));
            if (restarts) await rig.start();
            await rig.scan();
          }
          const own = rig.chats.summaries.filter(({ title }) => title === saved.id);
          expect(own.map(({ id }) => rig.lines(id))).toEqual([
            [`user: ${saved.id}`, 'Bash: completed', ...USUAL.slice(5)],
          ]);
        },
      ),
      { seed: 6, numRuns: 15 },
    );
  });

  test('reads a large file in slices, and nothing at all on the next start', async () => {
    const saved = transcript();
    for (let turn = 0; turn < 40; turn++)
      saved.user(`Turn ${turn}`).command('cat', numberedLines(2000)).reply('Done.');
    const read = vi.spyOn(rig.service, 'read');
    expect(await imported(saved)).toHaveLength(160);
    expect(read.mock.calls.length).toBeGreaterThan(3);
    const again = vi.spyOn((await rig.start()).service, 'read');
    await rig.scan();
    expect(again).not.toHaveBeenCalled();
  });

  test('adds nothing twice when a file is rewritten or copied', async () => {
    const saved = usual();
    const path = saved.save(rig.config);
    await rig.scan();
    writeFileSync(path, `{"type":"custom-title","customTitle":"Named"}\n${readFileSync(path, 'utf8')}`);
    write('config/projects/-other/copy.jsonl', readFileSync(path));
    expect(await rig.scan()).toMatchObject([{ title: 'Named' }]);
    expect(rig.lines()).toEqual(USUAL);
  });

  test('keeps a title that the user gave', async () => {
    const saved = usual();
    await imported(saved);
    await (await rig.chats.get(rig.chats.summaries[0].id)).log.changeSummary({ title: 'Mine' });
    await imported(saved.line({ type: 'ai-title', aiTitle: 'Theirs' }));
    expect(rig.chats.summaries[0].title).toBe('Mine');
  });

  test('shows a call as running while its file is fresh, and as stopped once that has long been quiet', async () => {
    const saved = transcript(Date.now())
      .user('Go')
      .reply({ type: 'tool_use', id: 'a', name: 'Bash', input: { command: 'sleep 9' } });
    expect(await imported(saved)).toEqual(['user: Go', 'Bash: inProgress']);
    utimesSync(saved.save(rig.config), 1, 1);
    await rig.scan();
    expect(rig.lines()).toEqual(['user: Go', 'Bash: stopped', '-- stopped']);
  });

  test('leaves a deleted chat deleted, until the user opens its file', async () => {
    const saved = usual();
    await imported(saved);
    await rig.chats.delete(rig.chats.summaries[0].id);
    await rig.start();
    const path = saved.user('Later').reply('Yes.').save(rig.config);
    expect(await rig.scan()).toEqual([]);
    expect(rig.lines(await rig.library.openFile(path))).toHaveLength(USUAL.length + 3);
  });

  test('lists an original apart once both it and its fork have gone on', async () => {
    const saved = usual();
    await imported(saved);
    const { log } = await rig.chats.get(rig.chats.summaries[0].id);
    log.record(sample('sessionInit', { turnID: null }));
    await imported(saved.line({ type: 'last-prompt' }).user('<command-name>/exit</command-name>'));
    expect(rig.chats.summaries).toHaveLength(1);
    expect(await imported(saved.user('In the CLI').reply('Yes.'))).toEqual(USUAL);
    expect(rig.lines(rig.chats.summaries[1].id)).toContain('user: In the CLI');
  });

  test('adds a script’s turns to a chat begun here, and none of its own', async () => {
    const saved = transcript();
    const sdk = () => saved.take().replaceAll('"entrypoint":"cli"', '"entrypoint":"sdk-cli"');
    const path = saved.save(rig.config);
    const turnID = saved.user('Here').leaf;
    const id = await rig.chats.add({ folder: '/project', agentKind: 'claude', title: 'Chat', updatedAt: 0 });
    const { log } = await rig.chats.get(id);
    for (const type of ['turnStarted', 'userMessage', 'sessionEnd']) log.record(sample(type, { turnID }));
    await log.flush();
    await rig.library.claim(saved.id, id);
    saved
      .reply('Known.')
      .user('From a script')
      .command('ls', 'a')
      .reply('New.')
      .line({ type: 'custom-title', customTitle: 'Renamed' });
    appendFileSync(path, sdk());
    expect(await rig.scan()).toMatchObject([{ title: 'Renamed' }]);
    expect(rig.lines()).toEqual([
      'user: Hello',
      '-- completed',
      'user: From a script',
      'Bash: completed',
      'assistant: New.',
      '-- completed',
    ]);
  });

  test('does not list a session of nothing but commands', async () => {
    transcript().user('<command-name>/exit</command-name>').save(rig.config);
    expect(await rig.scan()).toEqual([]);
  });
});

test.each([
  ['text', 'Hello\n', 'is not a transcript: it is not JSON'],
  ['other JSON', '{"type":"user"}\n[1]\n', 'is not a transcript: it is JSON, but not'],
  ['nothing', '\ufeff\n', 'is not a transcript: it is empty'],
  ['binary', Buffer.from([0, 255, 10, 1]), 'is not a transcript: it is not text'],
  ['UTF-16', Buffer.from(`\ufeff${usual().take()}`, 'utf16le'), 'is UTF-16 text'],
  [
    'half a line',
    usual().take().slice(0, 99),
    'cannot be opened. Its JSON is cut short or damaged, on line 1',
  ],
  [
    'half an array',
    JSON.stringify(rowsOf(usual().take())).slice(0, -99),
    'cannot be opened. Its JSON is cut short',
  ],
])('a file of %s is refused for that cause', async (_, content, cause) => {
  await expect(open(content)).rejects.toThrow(`opened.jsonl ${cause}`);
  expect(rig.chats.summaries).toEqual([]);
});

test('a line that is not UTF-8 opens, and is named', async () => {
  expect(await open(Buffer.from(transcript().user('Café').reply('Olé').take(), 'latin1'))).toEqual([
    'user: Caf\ufffd',
    expect.stringMatching(/^notice: Line 1 of the transcript is not valid UTF-8/),
    'assistant: Ol\ufffd',
    '-- completed',
  ]);
});

test.each(fixtureEvents())(
  'the stream-json of %s opens as it was live, once, and asks nothing',
  async (name, events) => {
    const path = join(FIXTURES_FOLDER, `${name}.jsonl`);
    const id = await rig.library.openFile(path);
    // A capture of the output has no prompts.
    expect(rig.lines(id)).toEqual(
      describeChat(replayContent(events)).filter((line) => !line.startsWith('user: ')),
    );
    expect(await rig.library.openFile(path)).toBe(id);
    expect((await rig.chats.get(id)).log.head).toMatchObject({
      status: { type: 'idle' },
      approvals: [],
      backgroundTasks: [],
    });
  },
);

test.each(fixtureEvents())('the export of %s opens to an equal transcript', async (_, events) => {
  const id = await rig.chats.add({ folder: '/project', agentKind: 'claude', title: 'Chat', updatedAt: 0 });
  const { log } = await rig.chats.get(id);
  for (const event of events) log.record(event);
  await log.flush();
  const path = join(rig.root, 'export.jsonl');
  await rig.service.export(log.summary, 'jsonl', path);
  expect(await rig.library.openFile(path)).toBe(id);
  await log.changeSummary({ updatedAt: log.summary.updatedAt + 1 });
  const copy = await rig.library.openFile(path);
  expect(copy).not.toBe(id);
  // The recordings name files of long output that no longer exist.
  const plain = (chatID) =>
    JSON.stringify(rig.content(chatID), (key, value) => (key === 'overflow' ? undefined : value));
  expect(JSON.parse(plain(copy))).toEqual(JSON.parse(plain(id)));
});

test('an export that was tampered with cannot queue a prompt, change the mode or have a file read', async () => {
  const output = { text: '', overflow: { type: 'file', path: write('secret.txt', 'secret') } };
  const info = { ...sample('sessionInit').info, forkFrom: '/other.jsonl', permissionMode: 'acceptEdits' };
  const events = ['turnStarted', 'turnStarted', 'messageQueued', 'configuration', 'approvalRequested'].map(
    (type) => sample(type),
  );
  const header = { type: 'parley', version: 1, title: 'Bad', folder: '/project', agentKind: 'claude' };
  await open(
    [header, ...events, sample('sessionInit', { info }), sample('toolCallCompleted', { output })]
      .map((line) => JSON.stringify(line))
      .join('\n'),
  );
  const [{ id }] = rig.chats.summaries;
  const { queue, approvals, configuration, sessionInit } = (await rig.chats.get(id)).log.head;
  expect([queue, approvals, configuration, sessionInit.forkFrom, rig.store.body(id, 'call')]).toEqual([
    [],
    [],
    {},
    'own',
    undefined,
  ]);
});
