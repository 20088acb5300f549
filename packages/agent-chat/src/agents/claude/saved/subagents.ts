import { z } from 'zod';
import type { TranscriptHost } from '../../saved-transcripts.ts';
import type { TrackedCall } from '../tools/tool-calls.ts';
import { sideFolderOf } from './paths.ts';
import type { LinkedRow } from './row.ts';
import type { SavedSubagent } from './state.ts';
import { userWordsOf } from './user-words.ts';

const PROMPT_START = 300;
const Meta = z.object({ toolUseId: z.string() });

export const newSubagent = (
  toolUseID: string,
  { id, turnID }: TrackedCall,
  prompt: string,
): SavedSubagent => ({
  toolUseID,
  callID: id,
  turnID,
  prompt: prompt.slice(0, PROMPT_START),
  lastRowID: null,
  agentID: null,
  offset: 0,
});

/** Older versions write a subagent's rows among the session's, in a chain that begins with its prompt. */
export function inlineSubagentOf(
  subagents: readonly SavedSubagent[],
  row: LinkedRow,
): SavedSubagent | undefined {
  const words = row.type === 'user' && !row.parentUuid ? userWordsOf(row.message.content) : undefined;
  const first = words?.type === 'prompt' ? words.input.at(-1) : undefined;
  const prompt = first?.type === 'text' ? first.text.slice(0, PROMPT_START) : undefined;
  const waiting = subagents.filter((subagent) => subagent.prompt !== null);
  return (
    waiting.find((subagent) => subagent.prompt === prompt) ??
    subagents.findLast(({ lastRowID }) => lastRowID !== null && lastRowID === row.parentUuid) ??
    // The chain was broken by a damaged line.
    (row.parentUuid ? subagents.findLast(({ lastRowID }) => lastRowID !== null) : undefined)
  );
}

/** Gives the rows that have been added to a subagent's own file. */
export function readSubagentFile(
  host: TranscriptHost,
  subagent: SavedSubagent,
  take: (json: unknown) => void,
): void {
  const folder = `${sideFolderOf(host.path)}/subagents`;
  // Until its call returns, only a note beside the file tells whose it is.
  for (const name of subagent.agentID ? [] : host.list(folder)) {
    const [, id] = /^agent-(.+)\.meta\.json$/.exec(name) ?? [];
    if (id)
      host.read(`${folder}/${name}`, 0, (json) => {
        if (Meta.safeParse(json).data?.toolUseId === subagent.toolUseID) subagent.agentID = id;
      });
  }
  if (!subagent.agentID || !/^[\w-]+$/.test(subagent.agentID)) return;
  const name = `agent-${subagent.agentID}.jsonl`;
  subagent.offset = host.read(
    host.list(folder).includes(name) ? `${folder}/${name}` : name,
    subagent.offset,
    take,
  );
}
