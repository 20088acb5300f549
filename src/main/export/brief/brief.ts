import { relative, resolve } from 'node:path';
import type { AgentStreamEvent, TurnID } from '@parley/agent-chat';
import { EMPTY_HEAD, reduceHead } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import { BRIEF_OPENING } from '../../../preload/brief.ts';
import type { ChatSummary } from '../../../preload/contract.ts';
import type { ChatReader } from '../../journal/reader.ts';
import { type Digest, digestOf } from './digest.ts';
import { entry, formatSections, readBrief } from './format.ts';

const RECENT_TURNS = 4;
const MAX_FILES = 40;
const MAX_STEPS = 5;
const MAX_DENIED = 10;
const LENGTHS = { words: 8000, plan: 16_000, summary: 16_000, reply: 1000, step: 300 };
/** The user's words are what an agent can least do without, so they get the most room. */
const ROOM_FOR_WORDS = 40_000;
const MIN_WORDS_LENGTH = 200;

const SMALL_TALK =
  /^(?:(?:hi|hello|hey|there|yes|yeah|yep|no|ok|okay|sure|thanks|thank you|please|go|on|ahead|continue|next|good morning)\b[\s,.!]*)+$|^[/!]\S*$/i;

function shortened(text: string, length: number): string {
  const whole = text.trim();
  return whole.length <= length
    ? whole
    : `${whole.slice(0, length * 0.7)} […] ${whole.slice(-length * 0.3)}`.toWellFormed();
}

const isSubstantial = (text: string): boolean => text.length > 40 || !SMALL_TALK.test(text.trim());

/** The longest are shortened first. If they still do not fit, the middle ones are left out. */
function fitted(words: readonly string[]): string[] {
  const sizeAt = (length: number): number =>
    words.reduce((sum, text) => sum + Math.min(text.length, length), 0);
  let length = LENGTHS.words;
  while (length > MIN_WORDS_LENGTH && sizeAt(length) > ROOM_FOR_WORDS)
    length = Math.max(MIN_WORDS_LENGTH, length / 2);
  const lines = words.map((text) => entry('User: ', shortened(text, length)));
  if (sizeAt(length) <= ROOM_FOR_WORDS) return lines;
  const half = Math.floor((words.length * ROOM_FOR_WORDS) / sizeAt(length) / 2);
  return [
    ...lines.slice(0, half),
    `- ${words.length - 2 * half} messages are left out here.`,
    ...lines.slice(-half),
  ];
}

const describeStep = ({ outcome, text }: Digest['steps'][number]): string =>
  entry(`${outcome}: `, shortened(text, LENGTHS.step));
const isDenied = ({ outcome }: Digest['steps'][number]): boolean => outcome === 'Denied, not done';

function describeTurn({ words, steps, reply, ending }: Digest): string {
  return [
    ...words.map((text) => entry('User: ', shortened(text, LENGTHS.words))),
    ...steps.filter((step, index) => isDenied(step) || index >= steps.length - MAX_STEPS).map(describeStep),
    reply && entry('Agent: ', shortened(reply, LENGTHS.reply)),
    ending && entry('The turn did not finish. ', shortened(ending, LENGTHS.reply)),
  ]
    .filter(Boolean)
    .join('\n');
}

/** What an agent needs in order to take over a chat, up to and including a turn. */
export function briefOf(
  { folder, agentKind }: ChatSummary,
  chat: ChatReader,
  lastTurnID: TurnID | null,
  changedPaths: readonly string[],
): string {
  let head = EMPTY_HEAD;
  function* following(events: Iterable<AgentStreamEvent>): Generator<AgentStreamEvent> {
    for (const event of events) {
      head = reduceHead(head, event);
      yield event;
    }
  }
  const all: Digest[] = [];
  for (const turn of chat.turns()) {
    all.push(digestOf(following(chat.events(turn))));
    if (turn.id === lastTurnID) break;
  }

  const isBrief = (text: string): boolean => text.startsWith(BRIEF_OPENING);
  // A brief later in the chat only repeats the turns before it.
  const inherited = readBrief(all[0]?.words.find(isBrief) ?? '');
  const digests = all.map((digest) => ({ ...digest, words: digest.words.filter((text) => !isBrief(text)) }));
  const earlier = digests.slice(0, -RECENT_TURNS);
  const goal =
    inherited.goal || (digests.find(({ words }) => words.some(isSubstantial))?.words.join('\n\n') ?? '');
  const words = [...inherited.words, ...earlier.flatMap((digest) => digest.words)].filter(
    (text) => isSubstantial(text) && !goal.split('\n\n').includes(text) && text !== goal,
  );
  const latest = (field: 'approvedPlan' | 'summary'): string | undefined =>
    digests.findLast((digest) => digest[field])?.[field];
  const denied = [
    ...inherited.denied.map((text) => ({ outcome: 'Denied, not done' as const, text })),
    ...earlier.flatMap(({ steps }) => steps.filter(isDenied)),
  ];
  const paths = [...inherited.files, ...changedPaths, ...digests.flatMap(({ editedPaths }) => editedPaths)];
  const files = [...new Set(paths.map((path) => relative(folder, resolve(folder, path))))];
  const tasks = head.plan.some(({ status }) => status !== 'completed') ? head.plan : [];

  const sections = formatSections({
    goal: entry('', shortened(goal, LENGTHS.words)),
    words: fitted([...new Set(words)]).join('\n'),
    plan: entry('', shortened(latest('approvedPlan') ?? inherited.plan, LENGTHS.plan)),
    summary: entry('', shortened(latest('summary') ?? inherited.summary, LENGTHS.summary)),
    denied: denied.slice(-MAX_DENIED).map(describeStep).join('\n'),
    turns: digests.slice(-RECENT_TURNS).map(describeTurn).filter(Boolean).join('\n\n'),
    files: [
      ...files.slice(-MAX_FILES).map((path) => entry('- ', path)),
      ...(files.length > MAX_FILES ? [`  and ${files.length - MAX_FILES} more`] : []),
    ].join('\n'),
    tasks: tasks
      .map(({ text, status }) => entry(`- [${status === 'completed' ? 'x' : ' '}] `, text))
      .join('\n'),
  });
  return `${BRIEF_OPENING} that began in a conversation with ${agentOfKind(agentKind).profile.name}. Check the files before you rely on this summary.\n\n${sections}`;
}
