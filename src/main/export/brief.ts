import { relative, resolve } from 'node:path';
import type { TurnID } from '@parley/agent-chat';
import { EMPTY_HEAD, PassageReader, reduceHead } from '@parley/agent-chat';
import { agentOfKind } from '@parley/agent-chat/agents';
import { BRIEF_OPENING } from '../../preload/brief.ts';
import type { ChatSummary } from '../../preload/contract.ts';
import type { ChatReader } from '../journal/reader.ts';

const RECENT_TURNS = 4;
const MAX_FILES = 40;
const LENGTHS = { goal: 2000, prompt: 600, reply: 1000, command: 120 };
const MAX_COMMANDS = 5;

interface Digest {
  prompts: string[];
  reply: string;
  commands: string[];
  ending: string;
}

function shortened(text: string, length: number): string {
  const whole = text.trim();
  return whole.length <= length
    ? whole
    : `${whole.slice(0, length * 0.7)} […] ${whole.slice(-length * 0.3)}`.toWellFormed();
}

/** What an agent needs in order to take over a chat: the goal, recent turns, the files changed and the open plan. */
export function briefOf(
  { folder, agentKind }: ChatSummary,
  chat: ChatReader,
  lastTurnID: TurnID | null,
  changedPaths: readonly string[],
): string {
  const digests: Digest[] = [];
  const files = new Set(changedPaths);
  let head = EMPTY_HEAD;

  for (const turn of chat.turns()) {
    const digest: Digest = { prompts: [], reply: '', commands: [], ending: '' };
    const [edits, ownMessages] = [new Map<string, string>(), new Set<string>()];
    const reader = new PassageReader(() => null);
    for (const event of chat.events(turn)) {
      head = reduceHead(head, event);
      if (event.type === 'messageStarted' && event.role === 'assistant' && !event.parentToolUseID)
        ownMessages.add(event.id);
      if (event.type === 'toolCallInputReady' && event.detail.type === 'edit')
        edits.set(event.id, event.detail.path);
      if (event.type === 'toolCallInputReady' && event.detail.type === 'command')
        digest.commands.push(event.detail.command);
      if (event.type === 'sessionEnd' && event.result.outcome !== 'completed')
        digest.ending = event.result.error?.message ?? 'It was stopped.';
      const edited = event.type === 'toolCallCompleted' && edits.get(event.id);
      if (edited) files.add(resolve(folder, edited));
      for (const { kind, id, text } of reader.read(event)) {
        if (kind === 'prompt') digest.prompts.push(text);
        else if (kind === 'reply' && ownMessages.has(id)) digest.reply = text;
      }
    }
    digests.push(digest);
    if (turn.id === lastTurnID) break;
  }

  const goal =
    digests
      .find(({ prompts }) => prompts.length > 0 && !/^[/!]\S*$/.test(prompts.join('').trim()))
      ?.prompts.join('\n\n') ?? '';
  const open = head.plan.some(({ status }) => status !== 'completed') ? head.plan : [];
  const listed = [...files].slice(-MAX_FILES).map((path) => `- ${relative(folder, path)}`);
  const sections = {
    Goal: shortened(goal, LENGTHS.goal),
    'Recent turns': digests.slice(-RECENT_TURNS).map(describeTurn).join('\n\n'),
    'Files changed': [
      ...listed,
      ...(files.size > MAX_FILES ? [`- and ${files.size - MAX_FILES} more`] : []),
    ].join('\n'),
    'Open plan': open
      .map(({ text, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${text}`)
      .join('\n'),
  };
  return [
    `${BRIEF_OPENING} that began in a conversation with ${agentOfKind(agentKind).profile.name}. The files are the truth, so check them before you rely on this summary.`,
    ...Object.entries(sections).flatMap(([title, text]) => (text ? `## ${title}\n\n${text}` : [])),
  ].join('\n\n');
}

function describeTurn({ prompts, reply, commands, ending }: Digest): string {
  return [
    prompts.length > 0 && `User: ${shortened(prompts.join('\n'), LENGTHS.prompt)}`,
    ...commands.slice(-MAX_COMMANDS).map((command) => `Command: ${shortened(command, LENGTHS.command)}`),
    reply && `Agent: ${shortened(reply, LENGTHS.reply)}`,
    ending && `The turn did not finish. ${shortened(ending, LENGTHS.prompt)}`,
  ]
    .filter(Boolean)
    .join('\n');
}
