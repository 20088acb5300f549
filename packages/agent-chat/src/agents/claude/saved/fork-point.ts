// Where to cut a saved session. `--resume-session-at` takes the id of any row, and keeps the chain that leads to it.

import type { KeptTurn } from '../../saved-transcripts.ts';
import { InternalRow, Row, type LinkedRow } from './row.ts';
import { userWordsOf } from './user-words.ts';

const isCompaction = (row: Row | undefined): boolean =>
  row?.type === 'system' && row.subtype === 'compact_boundary';

interface Link {
  readonly id: string;
  readonly parentID: string | null;
  /** Undefined for a row that the CLI keeps for itself. */
  readonly row: LinkedRow | undefined;
}

function* linksOf(lines: Iterable<unknown>): Generator<Link> {
  for (const json of lines) {
    const parsed = Row.safeParse(json).data;
    const row = parsed && 'uuid' in parsed ? parsed : undefined;
    const link = row ?? InternalRow.safeParse(json).data;
    if (!link?.uuid || link.isSidechain) continue;
    const parentID = (row?.type === 'system' && row.logicalParentUuid) || link.parentUuid || null;
    yield { id: link.uuid, parentID, row };
  }
}

/** A command's rows begin before the one that names it: with a caveat or, for /compact, with the compaction. */
function leadsInCommand(row: LinkedRow | undefined): boolean {
  if (row?.type === 'system') return row.compactMetadata?.trigger === 'manual';
  const content = row?.type === 'user' && row.message.content;
  return typeof content === 'string' && /^<local-command-caveat>[^]*<\/local-command-caveat>$/.test(content);
}

/** Who begins a new turn with this row, if anyone does. */
function openerOf(row: LinkedRow | undefined): 'user' | 'agent' | null {
  if (leadsInCommand(row)) return 'user';
  if (row?.type === 'system')
    return row.subtype === 'local_command' && userWordsOf(row.content ?? '').type === 'command'
      ? 'user'
      : null;
  if (row?.type !== 'user' || row.isMeta || row.isCompactSummary) return null;
  const { content } = row.message;
  if (typeof content !== 'string' && content.some(({ type }) => type === 'tool_result')) return null;
  const { type } = userWordsOf(content);
  if (type === 'taskEnded' || (row.origin && row.origin.kind !== 'human')) return 'agent';
  return type === 'prompt' || type === 'command' ? 'user' : null;
}

/** A turn goes on past the rows that Parley knows of: with tool results, and with what the CLI adds to close it on a resume. */
export function endOfTurn(lines: Iterable<unknown>, { rowIDs, hasUnnamedTurn }: KeptTurn): string | null {
  const kept = new Set<string | null>();
  let end: string | null = null;
  for (const { id, parentID, row } of linksOf(lines)) {
    if (!rowIDs.includes(id)) {
      if (!kept.has(parentID)) continue;
      const opener = openerOf(row);
      if (opener === 'user' || (opener === 'agent' && !hasUnnamedTurn)) continue;
    }
    kept.add(id);
    if (row) end = id;
  }
  return end;
}

export function rowBefore(lines: Iterable<unknown>, promptID: string): string | null {
  const beforeLeadIn = new Map<string | null, string | null>();
  for (const { id, parentID, row } of linksOf(lines)) {
    const isAfterLeadIn = beforeLeadIn.has(parentID);
    const before = isAfterLeadIn ? (beforeLeadIn.get(parentID) ?? null) : parentID;
    if (id === promptID) return before;
    if (leadsInCommand(row) || (isAfterLeadIn && row?.type === 'user' && row.isCompactSummary))
      beforeLeadIn.set(id, before);
  }
  return null;
}

/** A compaction moves the latest rows behind its summary, so a cut at one of those would keep the summary in place of the turns. */
export function linesBeforeCompaction(lines: Iterable<unknown>, rowID: string): number | null {
  let [count, isPast] = [0, false];
  for (const json of lines) {
    const row = Row.safeParse(json).data;
    if (isPast && isCompaction(row)) return count;
    isPast ||= row !== undefined && 'uuid' in row && row.uuid === rowID;
    count++;
  }
  return null;
}
