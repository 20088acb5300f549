import type { AgentKind } from '@parley/agent-chat';
import { AGENTS, type TranscriptReaders } from '@parley/agent-chat/agents';

/** By agent. Only the library's thread imports this. */
export const READERS = new Map<AgentKind, TranscriptReaders>();

for (const { profile, savedTranscripts } of AGENTS)
  if (savedTranscripts) READERS.set(profile.kind, await savedTranscripts.loadReaders());
