import type { AgentChatSession } from '../session/agent-chat-session.ts';
import { toAssistantError } from '../session/agent-error.ts';
import type { DialogueSessionFactory } from '../session/dialogue-session-factory.ts';
import type { AgentChatAction } from './actions.ts';
import { AgentChatFeature, type AgentChatSettings } from './agent-chat-feature.ts';
import type { AgentChatEffect } from './effects.ts';
import type { AgentChatState } from './state.ts';

export interface RunnerDependencies<Terminal> {
  /** A zustand store fits. */
  readonly store: { getState(): AgentChatState; setState(state: AgentChatState, replace: true): void };
  readonly dialogueSessionFactory: DialogueSessionFactory<Terminal>;
  readonly terminal: Terminal;
  readonly settings: () => AgentChatSettings;
}

/** Feeds actions to `AgentChatFeature`, and carries out its effects on a session. */
export class AgentChatRunner<Terminal> {
  readonly #dependencies: RunnerDependencies<Terminal>;
  #session: AgentChatSession | null = null;

  constructor(dependencies: RunnerDependencies<Terminal>) {
    this.#dependencies = dependencies;
  }

  readonly dispatch = (action: AgentChatAction): void => this.#dispatchAll([action]);

  async terminate(): Promise<void> {
    await this.#session?.terminate();
  }

  /** However many the actions, the store's subscribers hear once. */
  #dispatchAll(actions: readonly AgentChatAction[]): void {
    const { store } = this.#dependencies;
    const settings = this.#dependencies.settings();
    const effects: AgentChatEffect[] = [];
    let state = store.getState();
    for (const action of actions) {
      const transition = AgentChatFeature.reduce(state, action, settings);
      state = transition.state;
      effects.push(...transition.effects);
    }
    store.setState(state, true);
    for (const effect of effects) {
      this.#run(effect).catch((thrown: unknown) => {
        const unsent = 'input' in effect ? effect.input : [];
        this.dispatch({ type: '_commandFailed', error: toAssistantError(thrown), unsent });
      });
    }
  }

  async #run(effect: AgentChatEffect): Promise<void> {
    switch (effect.type) {
      case 'createSession': {
        const { dialogueSessionFactory, terminal } = this.#dependencies;
        return this.dispatch({
          type: '_startSession',
          session: dialogueSessionFactory(effect.sessionID, terminal, effect.agentKind),
        });
      }
      case 'runSession':
        this.#session = effect.session;
        await Promise.all([this.#follow(effect.session), effect.session.start()]);
        return;
      case 'send':
        return this.#requireSession().send(...effect.input);
      case 'interrupt':
        return this.#requireSession().interrupt();
      case 'approve':
        return this.#requireSession().approve(effect.request, effect.decision);
      case 'steer':
        return this.#requireSession().steer(...effect.input);
      case 'stopTask':
        return this.#requireSession().stopTask(effect.id);
      case 'configure':
        return this.#requireSession().configure(effect.options);
    }
  }

  async #follow(session: AgentChatSession): Promise<void> {
    for await (const events of session.transcript.batches()) {
      this.#dispatchAll(events.map((event) => ({ type: '_streamEvent', event })));
    }
    this.dispatch({ type: '_sessionStatusChanged', status: session.status });
  }

  #requireSession(): AgentChatSession {
    if (!this.#session) throw new Error('The chat has not been opened yet.');
    return this.#session;
  }
}
