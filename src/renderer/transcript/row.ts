import type { AgentMessage, Citation, MessageID, ToolCallID, TurnEntry, TurnID } from '@parley/agent-chat';
import type { Piece } from '../markdown/pieces.ts';

type RowContent =
  | { readonly type: 'prompt'; readonly message: AgentMessage }
  | {
      readonly type: 'markdown';
      readonly piece: Piece;
      readonly messageID: MessageID;
      /** Set on a text's last row. */
      readonly end: 'streaming' | 'finished' | null;
    }
  | { readonly type: 'thinking'; readonly messageID: MessageID; readonly position: number }
  | { readonly type: 'tools'; readonly ids: readonly ToolCallID[]; readonly isFoldable: boolean }
  | { readonly type: 'citation'; readonly citation: Citation; readonly number: number }
  | Exclude<TurnEntry, { type: 'message' }>;

/** One item of the virtual list. Finer than a message, so that one huge reply is windowed too. */
export type Row = RowContent & { readonly key: string; readonly turnID: TurnID };

/** The key of the card that folds a run of calls. */
export const runKey = (ids: readonly ToolCallID[]): string => `run/${ids[0]}`;
