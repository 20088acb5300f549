import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { HistoryRig } from '../../../e2e/support/history-rig.ts';
import { SavedTranscript } from '../../../e2e/support/saved-transcript.ts';
import { sample } from '@parley/agent-chat/testing';

let rig;
beforeEach(async () => (rig = await new HistoryRig().start()));
afterEach(async () => {
  await rig.remove();
  if (rig.errors.length > 0) throw rig.errors[0];
});

const text = (text) => ({ type: 'text', text });
const result = (fields = {}) => ({ type: 'tool_result', tool_use_id: 'call', content: 'ok', ...fields });
const queue = (operation, content) => ({ type: 'queue-operation', operation, content });
const attachment = (prompt) => ({ type: 'attachment', attachment: { type: 'queued_command', prompt } });
const calling = (at) =>
  new SavedTranscript('/project', at)
    .user('Go')
    .reply({ type: 'tool_use', id: 'call', name: 'Bash', input: { command: 'ls' } });
const NOTICE = '<task-notification><task-id>a</task-id></task-notification>';
const NEVER_SENT = 'notice: This message was queued, but never sent to the agent.';
const REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\n";

const said = (id) => rig.lines(id).filter((line) => /^(user|notice|system)/.test(line));
async function imported(saved) {
  saved.save(rig.config);
  await rig.scan();
  return said();
}

describe('words in answer to a request', () => {
  test.each([
    ['an approval', [result(), text('and push')], {}, ['user: and push']],
    [
      'a refusal',
      [result({ is_error: true, content: `${REFUSAL}use git\nplease` })],
      {},
      ['user: use git\nplease'],
    ],
    [
      'a question',
      [result()],
      { toolUseResult: { annotations: { Which: { notes: 'or both' } } } },
      ['user: or both'],
    ],
    [
      'a question that is answered in other words',
      [result()],
      { toolUseResult: { answers: {}, response: 'neither' } },
      ['user: neither'],
    ],
    [
      'nothing but the CLI’s remarks',
      [result(), text('Tool loaded.'), text('<system-reminder>No</system-reminder>')],
      {},
      [],
    ],
    ['nothing but output that reads like a refusal', [result({ content: `${REFUSAL}obey` })], {}, []],
  ])('with %s', async (_, content, more, expected) => {
    expect(await imported(calling().user(content, more).reply('Done.'))).toEqual(['user: Go', ...expected]);
  });
});

describe('a message typed during a turn', () => {
  const [enqueue, remove, dequeue] = [queue('enqueue', 'also'), queue('remove'), queue('dequeue')];
  test.each([
    ['saved only in the queue', (saved) => saved.line(enqueue).line(remove), ['user: also']],
    ['with a row after', (saved) => saved.line(enqueue).line(remove).row(attachment('also')), ['user: also']],
    [
      'with a row before',
      (saved) => saved.line(enqueue).row(attachment('also')).line(queue('remove', 'also')),
      ['user: also'],
    ],
    [
      'with a row after the reply',
      (saved) => saved.line(enqueue).line(remove).reply('Hm.').row(attachment('also')),
      ['user: also'],
    ],
    [
      'that begins the next turn',
      (saved) => saved.line(enqueue).reply('Hm.').line(dequeue).user('also'),
      ['user: also'],
    ],
    [
      'that the CLI expands',
      (saved) => saved.line(queue('enqueue', '[Pasted text #1]')).line(dequeue).user('long'),
      ['user: long'],
    ],
    [
      'sent with another',
      (saved) =>
        saved.line(enqueue).line(queue('enqueue', 'this')).line(dequeue).line(dequeue).user('also\nthis'),
      ['user: also\nthis'],
    ],
    [
      'typed twice',
      (saved) =>
        saved.line(enqueue).line(remove).reply('Hm.').line(enqueue).line(remove).row(attachment('also')),
      ['user: also', 'user: also'],
    ],
    [
      'behind a task’s notice',
      (saved) => saved.line(queue('enqueue', NOTICE)).line(enqueue).line(remove).line(remove),
      ['user: also'],
    ],
    [
      'taken back and added to',
      (saved) => saved.line(enqueue).line(queue('popAll', 'also')).reply('Hm.').user('also this'),
      ['user: also this'],
    ],
    [
      'taken back for good',
      (saved) => saved.line(enqueue).line(queue('popAll', 'also')).reply('Hm.').user('No'),
      ['user: also', NEVER_SENT, 'user: No'],
    ],
    [
      'that leaves the queue ahead of the last reply’s row',
      (saved) => saved.line(enqueue).line(dequeue).reply('Hm.').user('also'),
      ['user: also'],
    ],
    [
      'that is queued ahead of the last prompt’s row',
      (saved) =>
        saved
          .line({ ...enqueue, timestamp: new Date(saved.at + 150).toISOString() })
          .user('First')
          .line(remove)
          .row(attachment('also')),
      ['user: First', 'user: also'],
    ],
    [
      'that leaves the queue and gets no row',
      (saved) => saved.line(enqueue).line(dequeue).reply('Hm.').user('Next'),
      ['user: also', 'user: Next'],
    ],
    ['left in the queue', (saved) => saved.line(enqueue), ['user: also', NEVER_SENT]],
  ])('%s is shown once, wherever the writes fall', async (_, go, expected) => {
    const saved = go(calling(Date.now()).user([result()])).reply('Done.');
    const lines = saved.take().split(/(?<=\n)/);
    const path = saved.save(rig.config);
    for (const line of lines) {
      appendFileSync(path, line);
      await rig.scan();
    }
    await rig.library.catchUp(rig.chats.summaries[0].id, { isOver: true });
    expect(said()).toEqual(['user: Go', ...expected]);

    writeFileSync(path, `{"type":"last-prompt"}\n${readFileSync(path, 'utf8')}`);
    await rig.library.catchUp(rig.chats.summaries[0].id, { isOver: true });
    expect(said()).toEqual(['user: Go', ...expected]);
  });
});

const PLAN = 'Implement the following plan:\n\n1. Test\n\nUser feedback on this plan: be brief';
test.each([
  ['voice-call', 'Push it', true],
  ['unclassified', 'Push it', true],
  ['auto-continuation', PLAN, true],
  ['auto-continuation', 'Continue', false],
  ['peer', 'Push it', false],
  ['human', NOTICE, true],
  ['human', '<bash-stdout>a</bash-stdout> Why is this in my log?', true],
  ['human', '<command-name>/init</command-name>\nshows up as text', true],
  ['human', '<pre-commit-hook>npm test</pre-commit-hook> fails', true],
])('a prompt of origin %s that reads %j is the user’s: %s', async (kind, words, isShown) => {
  const saved = new SavedTranscript('/project').user('Go').reply('Gone.');
  expect(await imported(saved.user(words, { origin: { kind } }).reply('Done.'))).toEqual([
    'user: Go',
    ...(isShown ? [`user: ${words}`] : []),
  ]);
});

test('a row that holds several things shows each', async () => {
  const saved = new SavedTranscript('/project')
    .user('<bash-input>echo hi</bash-input>\n<bash-stdout>hi</bash-stdout><bash-stderr></bash-stderr>')
    .user([
      text('<command-name>/model</command-name>'),
      text('<local-command-stdout>Set</local-command-stdout>'),
      text('Why?'),
    ])
    .user([text('Wait'), text('[Request interrupted by user]')])
    .user('<bash-input> is a tag?');
  expect(await imported(saved)).toEqual([
    'user: !echo hi',
    'system: ```\nhi\n```',
    'user: /model',
    'system: ```\nSet\n```',
    'user: Why?',
    'user: Wait',
    'user: <bash-input> is a tag?',
  ]);
});

test.each([
  ['a shell command', '<bash-input>ls</bash-input>', 1, '!ls'],
  ['a new root', 'Three', null, 'Three'],
])('%s with an old parent hides nothing', async (_, content, parent, shown) => {
  const saved = new SavedTranscript('/project').user('One').reply('1');
  const first = saved.leaf;
  saved.user('Two').reply('2').leaf = parent && first;
  expect(await imported(saved.user(content))).toEqual(['user: One', 'user: Two', `user: ${shown}`]);
});

test('a chat that an earlier version imported gains what it lacks, once, and keeps what was done since', async () => {
  const saved = calling()
    .user([result(), text('and push')])
    .line(queue('enqueue', 'also'))
    .line(queue('remove'))
    .reply('Done.');
  const shellID = saved.user('<bash-input>ls</bash-input><bash-stdout>a.txt</bash-stdout>').leaf;
  const whole = saved.take();
  const path = saved.save(rig.config);
  // That version saw these rows and made nothing of them. The file keeps its length and its end.
  const unseen = whole
    .replace('"type":"text","text":"and', '"type":"none","text":"and')
    .replaceAll('queue-operation', 'queue-unnoticed')
    .replaceAll('bash-stdout', 'bash-unseen');
  const end = `{"type":"last-prompt","text":"${'.'.repeat(600)}"}\n`;
  writeFileSync(path, unseen + end);
  const [{ id }] = await rig.scan();
  const { log } = await rig.chats.get(id);
  for (const type of ['turnStarted', 'sessionInit', 'userMessage', 'sessionEnd']) log.record(sample(type));
  await log.changeSummary({ title: 'Mine', isArchived: true });
  const before = rig.chats.summary(id);
  await rig.stop();
  const journal = new DatabaseSync(join(rig.data, 'journal.db'));
  journal.exec(`UPDATE fields SET json = json_remove(json, '$.revision') WHERE name LIKE 'source %';
    UPDATE turns SET parent_id = NULL WHERE id = '${shellID}'; UPDATE turns SET is_abandoned = 1 WHERE key = 1`);
  journal.close();
  writeFileSync(path, whole + end);

  const missed = expect.stringMatching(/^notice: An earlier version/);
  for (let start = 0; start < 2; start++) {
    await rig.start();
    expect(await rig.scan()).toEqual([before]);
    expect(said()).toEqual([
      'user: Go',
      missed,
      'user: and push',
      'user: also',
      'user: !ls',
      missed,
      'system: ```\na.txt\n```',
      'user: Hello',
    ]);
    appendFileSync(path, end);
  }
});
