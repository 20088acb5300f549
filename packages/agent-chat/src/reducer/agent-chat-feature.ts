import type { AgentInput, AgentStreamEvent } from '../model/index.ts';
import type { AgentChatAction } from './actions.ts';
import { reduceContent, replayContent } from './content.ts';
import { inputOfDraft, lastPrompt, restoreDraft } from './draft.ts';
import type { AgentChatEffect } from './effects.ts';
import { hasWork, isBusy, reduceHead } from './head.ts';
import { prependPage, replayPage } from './pages.ts';
import { type AgentChatState, initialState } from './state.ts';

export interface AgentChatSettings {
  /** Null leaves the default: an alert at $1, and none on a subscription. */
  readonly costAlertThresholdUSD: number | null;
}

export interface Transition {
  readonly state: AgentChatState;
  readonly effects: readonly AgentChatEffect[];
}

export const DEFAULT_COST_ALERT_USD = 1;
const INSPECTOR_BUFFER_SIZE = 200;
const NO_DRAFT = { inputDraft: '', attachments: [] };

const to = (state: AgentChatState, ...effects: AgentChatEffect[]): Transition => ({ state, effects });

function reduce(state: AgentChatState, action: AgentChatAction, settings: AgentChatSettings): Transition {
  switch (action.type) {
    case 'onAppear':
      if (state.hasAppeared) return to(state);
      return to(
        { ...state, hasAppeared: true },
        { type: 'createSession', sessionID: state.sessionID, agentKind: state.agentKind },
      );
    case 'inputChanged':
      return to({ ...state, inputDraft: action.text });
    case 'attachmentsChanged':
      return to({ ...state, attachments: action.attachments });
    case 'returnToDraft':
      return to({ ...state, ...restoreDraft(state, action.input) });
    case 'sendMessage':
      return send(state, 'send', inputOfDraft(state), NO_DRAFT);
    case 'steerWithDraft':
      return send(state, 'steer', inputOfDraft(state), NO_DRAFT);
    case 'sendPrompt':
      return send(state, 'send', action.input);
    case 'resendLastPrompt':
      return send(state, 'send', lastPrompt(state));
    case 'stopTask':
      return to(state, { type: 'stopTask', id: action.id });
    case 'interruptTurn':
      return isBusy(state) || hasWork(state) ? to(state, { type: 'interrupt' }) : to(state);
    case 'scrollReachedBottom':
      return to(
        state.scrollAnchorAtBottom === action.isAtBottom
          ? state
          : { ...state, scrollAnchorAtBottom: action.isAtBottom },
      );
    case 'dismissApproval':
      if (!state.pendingApproval) return to(state);
      return to(state, {
        type: 'approve',
        request: state.pendingApproval,
        decision: { type: 'deny', reason: '' },
      });
    // The request stays pending until the session confirms that the agent was told.
    case 'approvalDecision':
      return to(state, { type: 'approve', request: action.request, decision: action.decision });
    case 'optionsChosen':
      return to(state, { type: 'configure', options: action.options });
    case 'dismissCommandError':
      return to({ ...state, commandError: null });
    case 'openStreamInspector':
    case 'closeStreamInspector':
      return to({ ...state, isStreamInspectorOpen: action.type === 'openStreamInspector' });
    case '_streamEvent':
      return to(applyEvent(state, action.event, settings));
    case '_sessionStatusChanged':
      return to({ ...state, status: action.status });
    case '_startSession':
      return to(state, { type: 'runSession', session: action.session });
    case '_attached': {
      const { events, hasEarlierTurns, hasLaterTurns } = action;
      const inspectorBuffer = events
        .filter((event) => event.type === 'unknownEvent')
        .slice(-INSPECTOR_BUFFER_SIZE);
      const content = { ...replayPage(action), revision: state.revision + 1 };
      return to(
        checkCost(
          { ...state, ...action.head, ...content, hasEarlierTurns, hasLaterTurns, inspectorBuffer },
          settings,
        ),
      );
    }
    case '_turnsLoaded':
      if (action.side === 'later')
        return to({ ...state, ...replayContent(action.events, state), hasLaterTurns: action.hasMore });
      return to({
        ...state,
        ...prependPage(action, state),
        hasEarlierTurns: action.hasMore,
      });
    case '_commandFailed':
      return to({ ...state, ...restoreDraft(state, action.unsent), commandError: action.error });
  }
}

function send(
  state: AgentChatState,
  type: 'send' | 'steer',
  input: readonly AgentInput[],
  change: Partial<AgentChatState> = {},
): Transition {
  if (input.length === 0) return to(state);
  return to({ ...state, ...change, commandError: null, scrollAnchorAtBottom: true }, { type, input });
}

function applyEvent(
  previous: AgentChatState,
  event: AgentStreamEvent,
  settings: AgentChatSettings,
): AgentChatState {
  const head = reduceHead(previous, event);
  // A new turn would not follow on from those that are loaded.
  const state = event.type === 'turnStarted' && head.hasLaterTurns ? head : reduceContent(head, event);
  if (event.type === 'sessionEnd') return checkCost(state, settings);
  if (event.type === 'agentStarted') return { ...state, commandError: null };
  if (event.type !== 'unknownEvent') return state;
  return { ...state, inspectorBuffer: [...state.inspectorBuffer.slice(1 - INSPECTOR_BUFFER_SIZE), event] };
}

function checkCost(state: AgentChatState, { costAlertThresholdUSD }: AgentChatSettings): AgentChatState {
  const threshold =
    costAlertThresholdUSD ??
    (state.configuration.billing === 'subscription' ? Infinity : DEFAULT_COST_ALERT_USD);
  // The agent's total starts again after `/clear`; the chat's does not.
  const spent = Math.max(state.sessionResult?.totalCostUSD ?? 0, state.costUSD ?? 0);
  return spent > threshold ? { ...state, costAlertShown: true } : state;
}

/** A chat as a pure function from state and action to state and effects. */
export const AgentChatFeature = { initialState, reduce };
