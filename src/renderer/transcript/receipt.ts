import type { ChatContent, MessageID, SessionResult, TurnID } from '@parley/agent-chat';
import { formatCost, formatDuration, formatTokens } from '../ui/format.ts';

/** Files that the turn's edit tools changed, its subagents' included. What a command changed is not known here. */
export function editedFiles({ turns, transcript, toolCalls }: ChatContent, turnID: TurnID): string[] {
  const paths = new Set<string>();
  const messageIDs: MessageID[] =
    turns
      .get(turnID)
      ?.entries.toArray()
      .flatMap((entry) => (entry.type === 'message' ? entry.messageID : [])) ?? [];
  for (const id of messageIDs) {
    for (const segment of transcript.get(id)?.content ?? []) {
      const call = segment.type === 'toolCall' ? toolCalls.get(segment.toolCallID) : undefined;
      if (call?.detail?.type === 'edit' && call.status.type === 'completed') paths.add(call.detail.path);
      messageIDs.push(...(call?.childMessageIDs ?? []));
    }
  }
  return [...paths];
}

export function receiptOf(
  { usage, turnCostUSD }: SessionResult,
  durationMs: number,

  showsCost: boolean,
): string {
  const input = usage ? usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens : 0;
  const cached =
    usage && usage.cacheReadTokens > 0
      ? ` (${Math.floor((usage.cacheReadTokens / input) * 100)}% cached)`
      : '';
  return [
    // A turn that was replayed has no times of its own.
    durationMs >= 50 && formatDuration(durationMs),
    usage &&
      input > 0 &&
      `${formatTokens(input)} tokens in${cached}, ${formatTokens(usage.outputTokens)} out`,
    showsCost && turnCostUSD && `≈ ${formatCost(turnCostUSD)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
