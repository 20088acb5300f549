// Reads a saved session for a fork of it.

import { closeSync, openSync, writeFileSync } from 'node:fs';
import type { AgentKind } from '@parley/agent-chat';
import type { KeptTurn } from '@parley/agent-chat/agents';
import { plainFile } from './content.ts';
import { jsonLines } from './lines.ts';
import { READERS } from './readers.ts';

export interface SessionFile {
  readonly agentKind: AgentKind;
  readonly path: string;
}

export type Cut = { readonly after: KeptTurn } | { readonly beforePrompt: string };

function* rowsIn(path: string): Generator {
  for (const { json } of jsonLines(plainFile(path))) if (json !== undefined) yield json;
}

/** The last row that the fork keeps. Null if the file lacks the turn. */
export function findForkPoint({ agentKind, path }: SessionFile, cut: Cut): string | null {
  const readers = READERS.get(agentKind)?.forkPoints;
  if (!readers) return null;
  return 'after' in cut
    ? readers.endOfTurn(rowsIn(path), cut.after)
    : readers.rowBefore(rowsIn(path), cut.beforePrompt);
}

/** Returns false, having written nothing, if the session has not been compacted since `forkAt`. */
export function copyUncompacted({ agentKind, path }: SessionFile, forkAt: string, copyPath: string): boolean {
  let left = READERS.get(agentKind)?.forkPoints?.linesBeforeCompaction(rowsIn(path), forkAt);
  if (!left) return false;
  const descriptor = openSync(copyPath, 'wx', 0o600);
  try {
    for (const row of rowsIn(path)) {
      writeFileSync(descriptor, `${JSON.stringify(row)}\n`);
      if (--left === 0) break;
    }
  } finally {
    closeSync(descriptor);
  }
  return true;
}
