import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { AgentKind } from '@parley/agent-chat';
import { AGENTS } from '@parley/agent-chat/agents';
import type { ChatSummary } from '../../preload/contract.ts';
import { exportHeaderOf } from '../export/jsonl.ts';
import { digestOf, jsonLines } from './lines.ts';
import { READERS } from './readers.ts';

/** A transcript may begin with many lines of the agent's bookkeeping. */
const MAX_LINES_TRIED = 5000;

export interface TranscriptFile {
  readonly path: string;
  readonly agentKind: AgentKind;
  /** Only a session grows. The others are read once, and known by their content. */
  readonly format: 'session' | 'stream' | 'export';
  readonly sessionID: string;
  /** The chat that an export was made of, as it then stood. */
  readonly original?: Pick<ChatSummary, 'id' | 'updatedAt'> | undefined;
}

/** Null for a file that is no transcript. */
export function recognize(path: string): TranscriptFile | null {
  const byContent = (): string => digestOf(path, 0, statSync(path).size);
  for (const { json, number } of jsonLines(path)) {
    if (number > MAX_LINES_TRIED) break;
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
      if (!found) continue;
      const sessionID =
        found.kind === 'session'
          ? (savedTranscripts?.sessionOfFile(basename(path)) ?? found.id)
          : byContent();
      return { path, agentKind: profile.kind, format: found.kind, sessionID };
    }
  }
  return null;
}
