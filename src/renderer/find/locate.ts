import type { MessageID, ToolCallID } from '@parley/agent-chat';
import { countMatches, fold, locateMatch, type AgentChatState } from '@parley/agent-chat';
import type { List } from 'immutable';
import type { Match } from '../../preload/found.ts';
import { sourceOf } from '../markdown/pieces.ts';
import { runKey, type Row } from '../transcript/row.ts';
import type { Sought } from './find-store.ts';
/** The row that holds a match, and the cards to open on the way to it. Null if it is not among the loaded turns. */
export function locate(
  state: AgentChatState,
  rows: List<Row>,
  match: Match,
  pattern: RegExp,
): (Sought & { cards: string[] }) | null {
  const own = rows.filter(({ turnID }) => turnID === match.turnID);
  const isCut = state.unplaced !== null && state.turns.at(0)?.id === match.turnID;
  const message = state.transcript.get(match.id as MessageID);
  const call = state.toolCalls.get(match.id as ToolCallID);
  if (isCut && !message && !call) return null;

  const position =
    message?.content.findIndex(({ index, type }) => index === match.index && type !== 'citation') ?? -1;
  const cardKey = call?.id ?? (message ? `${message.id}/${position}` : null);
  const cards: string[] = cardKey ? [cardKey] : [];
  let root = call;
  for (let parentID = (call ?? message)?.parentToolUseID; parentID; parentID = root?.parentToolUseID) {
    cards.push(parentID);
    root = state.toolCalls.get(parentID);
  }

  let row: Row | undefined;
  let nthInRow = match.nth;
  if (root) {
    const { id } = root;
    row = own.find((each) => each.type === 'tools' && each.ids.includes(id));
    if (row?.type === 'tools') cards.push(runKey(row.ids));
  } else if (message && match.kind === 'reply') {
    const before = message.content
      .slice(0, position)
      .map((segment) => (segment.type === 'text' ? countMatches(fold(segment.text), pattern) : 0));
    const pieces = own
      .filter((each) => each.type === 'markdown')
      .filter(({ messageID }) => messageID === message.id);
    const found = locateMatch(
      pieces.map(({ piece }) => sourceOf(piece)),
      pattern,
      before.reduce((sum, count) => sum + count, match.nth),
    );
    [row, nthInRow] = [pieces.get(found?.index ?? 0), found?.nth ?? 0];
  } else {
    row = own.find((each) => (each.type === 'prompt' ? each.message === message : each.key === cardKey));
  }
  row ??= own.first();
  if (!row) return null;
  const replyRows = own.filter((each) => each.type === 'markdown' && each.messageID === match.id);
  const passageRows = new Set(replyRows.push(row).map(({ key }) => key));
  return { match, rowKey: row.key, nthInRow, passageRows, cardKey, cards };
}
