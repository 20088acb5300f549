import {
  type AgentChatAction,
  AgentChatFeature,
  AgentChatRunner,
  type AgentChatState,
  closingEvents,
  isBusy,
  type SessionID,
  type Side,
  toAssistantError,
  type TurnID,
} from '@parley/agent-chat';
import { createStore, type StoreApi } from 'zustand';
import type { ChatView } from '../../preload/chat-view.ts';
import type { ChatSummary, PageRequest, Payload, Snapshot, StoredPage } from '../../preload/contract.ts';
import { parse, request } from '../ipc/bridge.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { selectStorageError, useWorkspace } from '../workspace/store.ts';
import { type HistoryReceiver, remoteSessionFactory } from './remote-session.ts';

/** Past this much live history, a view that follows the end lets go of its older turns. */
const MAX_LIVE_CHARACTERS = 32 * 1024 * 1024;

/** The parts of the stored view that components read from `view`, as they are in a new chat. */
const BLANK_VIEW = {
  expanded: {},
  isCostAlertDismissed: false,
  dismissedServers: '',
  requestDraft: null,
  commitMessage: '',
  commitTicks: null,
  commentDrafts: [],
} satisfies ChatView;

export interface ViewState extends Required<Pick<ChatView, keyof typeof BLANK_VIEW>> {
  readonly isAttached: boolean;
  /** Goes up when the loaded turns are replaced, which the list cannot take as a change. */
  readonly snapshotCount: number;
  /** A command that the user typed, and that only the agent's terminal UI has. */
  readonly terminalCommand: string | null;
}

/** The chat in the window: its reducer, and what the window remembers of it. */
export class OpenChat implements HistoryReceiver {
  readonly id: SessionID;
  readonly folder: string;
  readonly store: StoreApi<AgentChatState>;
  readonly view = createStore<ViewState>(() => ({
    ...BLANK_VIEW,
    isAttached: false,
    snapshotCount: 0,
    terminalCommand: null,
  }));
  readonly dispatch: (action: AgentChatAction) => void;
  /** Where the user is reading. Null at the end. */
  position: ChatView['position'] = null;
  lastOutputAt = Date.now();
  hadTranscriptFocus = false;

  readonly #runner: AgentChatRunner<HistoryReceiver>;
  readonly #stopWatchingStorage: () => void;
  #savedPosition: ChatView['position'] = null;
  #liveCharacters = 0;
  #requested: Partial<Record<Side, TurnID>> = {};
  #cut: number | null = null;
  #wantedTurnID: TurnID | null = null;
  #idleLoad = 0;
  #isSettledLocally = false;
  #hasWarmedUp = false;

  constructor({ id, folder, agentKind }: ChatSummary) {
    this.id = id;
    this.folder = folder;
    this.store = createStore(() => AgentChatFeature.initialState(id, agentKind));
    this.#runner = new AgentChatRunner<HistoryReceiver>({
      store: this.store,
      dialogueSessionFactory: remoteSessionFactory,
      terminal: this,
      settings: () => useWorkspace.getState().settings,
    });
    this.dispatch = this.#runner.dispatch;
    this.store.subscribe((state, before) => this.#changed(state, before));
    this.#stopWatchingStorage = useWorkspace.subscribe(() => this.#settleIfHalted());
    this.dispatch({ type: 'onAppear' });
  }

  close(): void {
    this.savePosition();
    cancelIdleCallback(this.#idleLoad);
    this.#stopWatchingStorage();
    this.#runner.terminate().catch(reportFailure);
  }

  changeView(change: Partial<Pick<ViewState, keyof ViewState & keyof ChatView>>): void {
    this.view.setState(change);
    this.#save(change);
  }

  savePosition(): void {
    if (this.position !== this.#savedPosition)
      this.#save({ position: (this.#savedPosition = this.position) });
  }

  loadTurns(side: Side): void {
    const turnID = this.#edgeTurn(side);
    if (!turnID || turnID === this.#requested[side]) return;
    this.#requested[side] = turnID;
    tell('loadTurns', { chatID: this.id, turnID, side, cut: this.#cut });
  }

  /** Goes to the first message without loading all that lies between. */
  showStart(): void {
    tell('attach', { chatID: this.id, at: 'start' });
  }

  /** Loads a turn whole, in the place of those that are loaded. */
  loadTurn(turnID: TurnID): void {
    if (turnID !== this.#wantedTurnID) tell('attach', { chatID: this.id, at: { turnID } });
    this.#wantedTurnID = turnID;
  }

  /** Starts the agent ahead of a prompt, and shows the reason if it will not start. */
  startAgent(): void {
    this.#hasWarmedUp = true;
    this.dispatch({ type: 'dismissCommandError' });
    request('startAgent', { chatID: this.id }).catch((error: unknown) =>
      this.dispatch({ type: '_commandFailed', error: toAssistantError(error), unsent: [] }),
    );
  }

  warmUp(): void {
    const isTrusted = useWorkspace.getState().trustedFolders.includes(this.folder);
    const { commandError, sessionInit } = this.store.getState();
    // An agent that failed to start is tried again when the user asks, and a session is forked only for a prompt.
    if (isTrusted && !this.#hasWarmedUp && !commandError && !sessionInit?.forkFrom) this.startAgent();
  }

  status(): AgentChatState['status'] {
    return this.store.getState().status;
  }

  attached(
    { head, events, cut, hasEarlierTurns, hasLaterTurns, view }: Snapshot,
    at: Payload<'attach'>['at'],
  ): void {
    this.#liveCharacters = 0;
    this.#requested = {};
    this.#isSettledLocally = false;
    this.dispatch({
      type: '_attached',
      head: parse(head),
      events: parse(events),
      isCut: cut !== null,
      hasEarlierTurns,
      hasLaterTurns,
    });
    this.#noteCut(cut);
    this.#settleIfHalted();
    const turnID =
      at === 'start' ? this.store.getState().turns.at(0)?.id : typeof at === 'object' && at.turnID;
    if (turnID) {
      // A turn that has been rewound since is never found, and must not be asked for again.
      if (this.store.getState().turns.get(turnID)) this.#wantedTurnID = null;
      this.position = { turnID, rowKey: '', offset: 0 };
      this.dispatch({ type: 'scrollReachedBottom', isAtBottom: false });
    }
    if (this.view.getState().isAttached)
      return this.view.setState(({ snapshotCount }) => ({ snapshotCount: snapshotCount + 1 }));

    const { inputDraft = '', attachments = [], position = null, ...rest } = view;
    this.position = this.#savedPosition = position;
    this.dispatch({ type: 'inputChanged', text: inputDraft });
    this.dispatch({ type: 'attachmentsChanged', attachments });
    this.dispatch({ type: 'scrollReachedBottom', isAtBottom: position === null });
    this.view.setState({ ...rest, isAttached: true });
  }

  loaded({ turnID, side, cut: askedCut }: PageRequest, { events, cut, hasMore }: StoredPage): void {
    if (turnID !== this.#edgeTurn(side) || (side === 'earlier' && askedCut !== this.#cut)) return;
    this.#requested[side] = undefined;
    if (side === 'earlier') this.#noteCut(cut);
    this.dispatch({ type: '_turnsLoaded', side, events: parse(events), isCut: cut !== null, hasMore });
  }

  /** The rest of a long turn follows page by page, since its receipt and Try again need all of it. */
  #noteCut(cut: number | null): void {
    this.#cut = cut;
    cancelIdleCallback(this.#idleLoad);
    if (cut !== null) this.#idleLoad = requestIdleCallback(() => this.loadTurns('earlier'));
  }

  /** The outermost loaded turn on a side, if there are more beyond it. */
  #edgeTurn(side: Side): TurnID | undefined {
    const { turns, hasEarlierTurns, hasLaterTurns } = this.store.getState();
    return (side === 'earlier' ? hasEarlierTurns : hasLaterTurns)
      ? turns.at(side === 'earlier' ? 0 : -1)?.id
      : undefined;
  }

  accepts(characters: number): boolean {
    this.lastOutputAt = Date.now();
    this.#liveCharacters += characters;
    const holdsTooMuch =
      this.#liveCharacters > MAX_LIVE_CHARACTERS && this.store.getState().scrollAnchorAtBottom;
    return !holdsTooMuch && !this.#isSettledLocally;
  }

  #changed(state: AgentChatState, before: AgentChatState): void {
    if (!this.view.getState().isAttached) return;
    const { inputDraft, attachments, isTerminated, scrollAnchorAtBottom, hasLaterTurns } = state;
    if (hasLaterTurns && scrollAnchorAtBottom && !before.scrollAnchorAtBottom)
      tell('attach', { chatID: this.id, at: 'end' });
    if (isTerminated && !before.isTerminated) this.#hasWarmedUp = false;
    // After the effects of this change, so that main has a sent prompt before it hears that the draft is empty.
    if (inputDraft !== before.inputDraft) queueMicrotask(() => this.#save({ inputDraft }));
    if (attachments !== before.attachments) queueMicrotask(() => this.#save({ attachments }));
  }

  #save(view: ChatView): void {
    tell('saveView', { chatID: this.id, view });
  }

  /** When the journal fails main stops the agent, but cannot store the events that say so, and so does not send them. */
  #settleIfHalted(): void {
    const storageError = selectStorageError(useWorkspace.getState());
    const state = this.store.getState();
    if (!storageError || !isBusy(state)) return;
    this.#isSettledLocally = true;
    for (const event of closingEvents(state, storageError, Date.now()))
      this.dispatch({ type: '_streamEvent', event });
  }
}
