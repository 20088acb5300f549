import { basename } from 'node:path';
import { AGENTS } from '@parley/agent-chat/agents';
import type { ChatSummary } from '../../preload/contract.ts';
import { exportHeaderOf } from '../export/jsonl.ts';
import { fileContent, type SavedSession } from './content.ts';
import { digestOf, jsonLines } from './lines.ts';
import { READERS } from './readers.ts';

/** A transcript may begin with many lines of the agent's bookkeeping. */
const MAX_LINES_TRIED = 5000;
const OPENING_BYTES = 4096;

export interface TranscriptFile extends SavedSession {
  /** Only a session grows. The others are read once, and known by their content. */
  readonly format: 'session' | 'stream' | 'export';
  readonly isUnlisted?: boolean | undefined;
  /** The chat that an export was made of, as it then stood. */
  readonly original?: Pick<ChatSummary, 'id' | 'updatedAt'> | undefined;
}

/** Null for a file that is no transcript. */
export function recognize(path: string): TranscriptFile | null {
  const content = fileContent(path);
  const byContent = (): string => digestOf(content, 0, content.size);
  let tried = 0;
  for (const { json } of jsonLines(content)) {
    if (++tried > MAX_LINES_TRIED) break;
    const header = exportHeaderOf(json);
    if (header)
      return {
        path,
        agentKind: header.agentKind,
        format: 'export',
        sessionID: byContent(),
        original: header.original,
      };
    for (const { profile, savedTranscripts } of AGENTS) {
      const found = READERS.get(profile.kind)?.recognize(json);
      const file = { path, agentKind: profile.kind };
      if (found?.kind === 'stream') return { ...file, format: 'stream', sessionID: byContent() };
      if (!found) continue;
      const sessionID = savedTranscripts?.ownSessions?.sessionOfFile(basename(path)) ?? found.id;
      return { ...file, format: 'session', sessionID, isUnlisted: found.isUnlisted };
    }
  }
  return null;
}

/** A sentence about a file that was not recognized. */
export function whyNoTranscript(path: string): string {
  const [content, name] = [fileContent(path), basename(path)];
  const opening = content.read(0, OPENING_BYTES);
  const first = jsonLines(content).next().value;
  if (!first) return `${name} is not a transcript: it is empty.`;
  if (/^(fffe|feff|7b00|007b|5b00|005b)/.test(opening.toString('hex', 0, 2)))
    return `${name} is UTF-16 text. Save it as UTF-8, and open it again.`;
  if (opening.includes(0))
    return `${name} is not a transcript: it is not text. If it is an archive, unpack it first.`;
  if (first.json !== undefined)
    return `${name} is not a transcript: it is JSON, but not an agent’s saved session, Claude Code’s stream-json or an export from Parley.`;
  return /^\s*[{[]/.test(opening.toString())
    ? `${name} cannot be opened. Its JSON is cut short or damaged, on line ${first.number}.`
    : `${name} is not a transcript: it is not JSON.`;
}
