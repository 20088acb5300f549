import type { ChatOptions } from '@parley/agent-chat';
import { type ReactNode, useEffect } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { useWorkspace } from '../workspace/store.ts';
import styles from './composer.module.css';
import { CONTROL_IDS } from './focus.ts';

type Choice = { readonly id: string; readonly label: string };

function modesOf({ store }: OpenChat): { modes: readonly Choice[]; mode: string } {
  const { agentKind, configuration } = store.getState();
  const { agents, settings } = useWorkspace.getState();
  const modes =
    configuration.permissionModes ?? agents.find(({ kind }) => kind === agentKind)?.permissionModes ?? [];
  return {
    modes,
    // Empty until the agent has started and told the user's own default.
    mode: configuration.permissionMode || settings.agents[agentKind]?.permissionMode || '',
  };
}

/** A second press can come before the agent has confirmed the first, so it goes on from the mode that was asked for. */
const askedModes = new WeakMap<OpenChat, string>();

export function cycleMode(chat: OpenChat): void {
  const { modes, mode } = modesOf(chat);
  const from = askedModes.get(chat) ?? (mode || modes[0]?.id);
  const next = modes[(modes.findIndex(({ id }) => id === from) + 1) % modes.length];
  if (!next) return;
  askedModes.set(chat, next.id);
  chat.dispatch({ type: 'optionsChosen', options: { permissionMode: next.id } });
}

/** The mode, model and effort. Each shows what the agent has confirmed, not what was asked of it. */
export function Options(): ReactNode {
  const chat = useChat();
  const {
    modelChoice,
    model,
    effort = '',
    defaultEffort,
  } = useChatState(({ configuration }) => configuration);
  const models = useChatState((state) => state.models);
  const preferredModel = useWorkspace(({ settings }) => settings.agents)[
    chat.store.getState().agentKind
  ]?.model.trim();
  const { modes, mode } = modesOf(chat);
  const refusal = useChatState(({ commandError }) => commandError);
  useEffect(() => {
    if (refusal || askedModes.get(chat) === mode) askedModes.delete(chat);
  }, [chat, mode, refusal]);

  const wanted = modelChoice || preferredModel || model || models[0]?.id;
  const chosen =
    models.find(({ id }) => id === wanted) ?? models.find(({ resolvedModel }) => resolvedModel === wanted);
  const efforts = (chosen?.efforts ?? []).map((id) => ({
    id,
    label: `${id.charAt(0).toUpperCase()}${id.slice(1)} effort`,
  }));
  return (
    <>
      {modes.length > 0 && (
        <Picker
          id={CONTROL_IDS.mode}
          label="Permissions"
          option="permissionMode"
          choices={modes}
          value={mode}
          isUnusual={mode !== '' && mode !== modes[0]?.id}
        />
      )}
      {wanted !== undefined && (
        <Picker
          id={CONTROL_IDS.model}
          label="Model"
          title={model}
          option="modelChoice"
          choices={models}
          value={chosen?.id ?? wanted}
        />
      )}
      {efforts.length > 0 && (
        <Picker
          id={CONTROL_IDS.effort}
          label="Effort"
          option="effort"
          choices={[
            { id: '', label: defaultEffort ? `Default effort (${defaultEffort})` : 'Default effort' },
            ...efforts,
          ]}
          value={effort}
        />
      )}
    </>
  );
}

interface PickerProps {
  readonly id: string;
  readonly label: string;
  readonly title?: string | undefined;
  readonly option: keyof Omit<ChatOptions, 'extraFolders'>;
  readonly choices: readonly Choice[];
  readonly value: string;
  readonly isUnusual?: boolean;
}

function Picker({ id, label, title = label, option, choices, value, isUnusual }: PickerProps): ReactNode {
  const { dispatch } = useChat();
  return (
    <select
      id={id}
      className={styles.picker}
      aria-label={label}
      title={title}
      value={value}
      data-unusual={isUnusual}
      onChange={({ target }) => dispatch({ type: 'optionsChosen', options: { [option]: target.value } })}
    >
      {choices.map((choice) => (
        <option key={choice.id} value={choice.id}>
          {choice.label}
        </option>
      ))}
      {!choices.some((choice) => choice.id === value) && (
        <option disabled value={value}>
          {value || 'Your default'}
        </option>
      )}
    </select>
  );
}
