// Every other feature at a size that few users reach. Nothing may keep the user waiting over 100 ms.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { callTool, gate, type Pace, run, say, think } from '../../support/steps.ts';
import { aimAt, responseTime, worstFrame } from '../support/probes.ts';
import type { Report } from '../support/report.ts';
import { inSession, milestone, openWarm, prepareReply, type Session } from '../support/session.ts';
import { storeCopies, withJournal } from '../support/stored-chats.ts';
import { fenced, Writer } from '../support/workloads.ts';

type Case = (session: Session, writer: Writer) => Promise<Record<string, number>>;

/** Any text in about four seconds. */
const paceFor = (text: string): Pace => ({ characters: Math.ceil(text.length / 800), intervalMs: 5 });

async function click(
  { parley }: Session,
  name: string | RegExp,
  selector: string,
  text: string,
): Promise<number> {
  return responseTime(parley.page, await aimAt(parley.page, parley.button(name)), selector, text);
}

/** Streams a text, and then opens its chat again from another. */
const streamed =
  (name: string, write: (writer: Writer) => string): Case =>
  async (session, writer) => {
    const { parley } = session;
    const text = `${write(writer)}\n\nThe end.`;
    await parley.converse('Other', 'OK.');
    await parley.newChat();
    await parley.option('Model').waitFor();
    const frame = await worstFrame(parley.page, await prepareReply(session, say(text, paceFor(text))));
    await parley.button('Other').click();
    return {
      [`${name}: worst frame`]: frame,
      [`${name}: switch to its chat`]: await click(session, 'Go', '[data-row]', 'The end.'),
    };
  };

const CASES: Case[] = [
  streamed('A 500-row table', (writer) => writer.table(500)),
  streamed('A 200 KB paragraph', (writer) => writer.paragraph(3000)),
  streamed('A list of 1,000 items, 20 deep', (writer) =>
    writer.times(1000, (index) => `${'  '.repeat(index % 20)}- ${writer.sentence()}`).join('\n'),
  ),
  streamed('A 1 MB line of text', (writer) => writer.words(180_000).replaceAll(' ', '-')),
  streamed('A 1 MB line of code', (writer) => fenced(writer.code(21_000).replaceAll('\n', ' '))),

  async (session, writer) => {
    const { parley, model } = session;
    const [opened, end] = [gate(), milestone()];
    const text = writer.times(300, () => writer.paragraph()).join('\n\n');
    model.reply([think('First thought.\n\n'), opened, think(text, paceFor(text)), say('Done.'), end]);
    await parley.send('Go');
    await parley.button('Thinking…').click();
    const frame = await worstFrame(parley.page, () => {
      opened.open();
      return end.reached;
    });
    await parley.button(/^Thought/).click();
    return {
      '100 KB of thinking, open: worst frame': frame,
      '100 KB of thinking: open it': await click(session, /^Thought/, '[data-row] p', 'First thought.'),
    };
  },

  async (session, writer) => {
    const { parley, model, scratch } = session;
    const file_path = scratch.path('big.ts');
    model.reply([callTool('Write', { file_path, content: writer.code(5000) })]);
    await parley.message.fill('Go');
    const frame = await worstFrame(parley.page, async () => {
      await parley.page.keyboard.press('Enter');
      await parley.page.waitForSelector('#request [data-gutter]');
    });
    await parley.button('Allow').click();
    const card = await click(session, /^Wrote big/, '[data-row] button', 'more lines');
    const whole = await click(session, /^Show [\d,]+ more lines/, '[class*=window] [data-gutter]', '');
    return {
      'A 5,000-line diff as a request: worst frame': frame,
      'A 5,000-line diff: open its card': card,
      'A 5,000-line diff: show all of it': whole,
    };
  },

  async (session, writer) => {
    const { parley, model } = session;
    const calls = writer.times(200, () => run(`echo ${writer.words(4)}`));
    const [send, end] = [await prepareReply(session, ...calls), milestone()];
    model.reply([say('Done.'), end]);
    return {
      '200 tool calls in one message: worst frame': await worstFrame(parley.page, () =>
        Promise.all([send(), end.reached]),
      ),
    };
  },

  async (session, writer) => {
    const { parley, model, scratch } = session;
    scratch.write('big.log', `${writer.times(2000, () => writer.words(9)).join('\n')}\n`.repeat(100));
    model.reply([run('cat big.log')]);
    await parley.converse('Go', 'OK.');
    await parley.button(/^Ran cat/).click();
    let time = NaN;
    const frame = await worstFrame(
      parley.page,
      async () => (time = await click(session, 'Show the whole output', '[class*=window] [class*=line]', '')),
    );
    return { '10 MB of output: open it whole': time, '10 MB of output: worst frame': frame };
  },

  async (session, writer) => {
    const { parley, scratch } = session;
    await parley.converse('Go', 'OK.');
    await parley.end();
    withJournal(scratch, (store) => {
      const { events } = store.snapshot(store.overview().chats[0]?.id ?? '');
      for (let chat = 1; chat < 1000; chat++)
        storeCopies(store, scratch, chat === 500 ? 'Needle' : writer.words(6), events, 1);
    });
    await parley.restart();
    await sleep(1000);
    const press = (key: string, selector: string, text: string) =>
      responseTime(parley.page, () => parley.page.keyboard.press(key), selector, text);
    const open = await press('ControlOrMeta+k', '[cmdk-item]', 'New Chat');
    const search = await press('n', '[cmdk-group-heading]', 'Results');
    await parley.page.keyboard.press('Escape');
    return {
      'The palette, 1,000 chats: open it': open,
      'The palette, 1,000 chats: a key': search,
      'Settings: open them': await press('ControlOrMeta+,', 'dialog h3', 'General'),
    };
  },

  async (session, writer) => {
    const { parley, scratch } = session;
    // Git lists what its index holds, so the files need not be on disk.
    const paths = writer.times(
      100_000,
      (index) => `packages/${writer.word()}/src/${writer.word()}/${writer.word()}-${index}.ts`,
    );
    const git = (args: string[], input?: string): string =>
      execFileSync('git', args, { cwd: scratch.project, env: scratch.env, input, encoding: 'utf8' });
    git(['init', '-q']);
    const blob = git(['hash-object', '-w', '--stdin'], '').trim();
    git(
      ['update-index', '--index-info'],
      [...paths, 'lib/yonder.ts'].map((path) => `100644 ${blob}\t${path}\n`).join(''),
    );
    const press = (key: string, text: string) =>
      responseTime(
        parley.page,
        () => parley.page.keyboard.press(key),
        '#suggestions [aria-selected=true]',
        text,
      );

    const command = await press('/', '/');
    await parley.page.keyboard.press('Backspace');
    await parley.page.keyboard.type('Look at ', { delay: 110 });
    const first = await press('@', '');
    await parley.page.keyboard.type('ynd', { delay: 110 });
    await parley.page.keyboard.type('!');
    await parley.page.waitForSelector('#suggestions', { state: 'detached' });
    return {
      '“/” completion': command,
      '“@” in 100,000 files: the list': first,
      '“@” in 100,000 files: a key': await press('Backspace', 'yonder'),
    };
  },
];

export async function wide(report: Report): Promise<void> {
  for (const measure of CASES) {
    const figures = await report.medians(() =>
      inSession(async (session) => {
        await openWarm(session);
        return measure(session, new Writer(report.seed));
      }),
    );
    for (const [name, milliseconds] of Object.entries(figures)) report.limit(name, milliseconds, 'ms', 100);
  }
}
