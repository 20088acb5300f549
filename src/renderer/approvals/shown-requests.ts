import type { SessionID } from '@parley/agent-chat';

export type Answer = 'allow' | 'deny';

/** How commands reach a request that is on screen. */
export interface ShownRequest {
  readonly chatID: SessionID;
  readonly isReady: () => boolean;
  readonly answer: (answer: Answer) => void;
  readonly focus: () => void;
}

const shown = new Set<ShownRequest>();

/** Returns the way to take it off the list. */
export function addShownRequest(request: ShownRequest): () => void {
  shown.add(request);
  return () => void shown.delete(request);
}

const requestsOf = (chatID: SessionID | undefined): ShownRequest[] =>
  [...shown].filter((request) => request.chatID === chatID);

export const focusRequest = (chatID: SessionID): void => requestsOf(chatID)[0]?.focus();

/** Answers the request that is ready now, for as long as it stays on screen. With none ready, it answers nothing. */
export function answererOf(chatID: SessionID | undefined): (answer: Answer) => void {
  // The menu bar still works while one of the system's dialogs has the focus.
  const request = document.hasFocus() ? requestsOf(chatID).find(({ isReady }) => isReady()) : undefined;
  return (answer) => {
    if (request && shown.has(request)) request.answer(answer);
  };
}
