import type { AgentChatAction } from '../reducer/actions.ts';
import { AgentChatFeature, type AgentChatSettings } from '../reducer/agent-chat-feature.ts';
import type { AgentChatEffect } from '../reducer/effects.ts';
import type { AgentChatState } from '../reducer/state.ts';

/** Drives the reducer in a test. An action's effects must be named with it, or `send` throws. */
export class TestStore {
  state: AgentChatState;
  readonly #settings: AgentChatSettings;

  constructor(state: AgentChatState, settings: AgentChatSettings = { costAlertThresholdUSD: null }) {
    this.state = state;
    this.#settings = settings;
  }

  send(action: AgentChatAction, ...expectedEffects: AgentChatEffect[]): AgentChatState {
    const { state, effects } = AgentChatFeature.reduce(this.state, action, this.#settings);
    const [actual, expected] = [canonical(effects), canonical(expectedEffects)];
    if (actual !== expected) throw new Error(`${action.type} had the effects ${actual}, not ${expected}.`);
    return (this.state = state);
  }
}

function canonical(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => a.localeCompare(b)))
      : item,
  );
}
