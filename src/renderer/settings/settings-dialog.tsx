import { DEFAULT_COST_ALERT_USD } from '@parley/agent-chat';
import type { AgentProfile } from '@parley/agent-chat/agents';
import { type ReactNode, useState } from 'react';
import type { AgentSettings, Settings } from '../../preload/settings.ts';
import { isMac } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { withTilde } from '../ui/format.ts';
import { closeDialog } from '../workspace/panels.ts';
import { changeSettings, selectShownChat, useWorkspace } from '../workspace/store.ts';
import { EnvironmentField } from './environment-field.tsx';
import { ChoiceField, DollarField, SwitchField, TextField } from './fields.tsx';
import styles from './settings.module.css';

const TEXT_SIZES = Object.fromEntries(
  Array.from({ length: 12 }, (_, index) => [11 + index, `${11 + index} px`]),
);
const NO_AGENT_SETTINGS: AgentSettings = { path: '', args: '', model: '', permissionMode: '' };

export default function SettingsDialog(): ReactNode {
  const { settings, agents } = useWorkspace();
  const [editedKind, setEditedKind] = useState<string>(
    selectShownChat(useWorkspace.getState())?.agentKind ?? agents[0]?.kind ?? '',
  );
  const bind = <Name extends keyof Settings>(name: Name) => ({
    value: settings[name],
    save: (value: Settings[Name]) => changeSettings({ [name]: value }),
  });

  return (
    <Dialog title="Settings" onClose={() => closeDialog('settings')}>
      <div className={styles.body}>
        <section>
          <h3>General</h3>
          <ChoiceField
            label="Theme"
            choices={{ system: 'Match the system', light: 'Light', dark: 'Dark' }}
            {...bind('theme')}
          />
          <ChoiceField
            label="Text size"
            choices={TEXT_SIZES}
            value={String(settings.textSize)}
            save={(size) => changeSettings({ textSize: Number(size) })}
          />
          <ChoiceField
            label="Send with"
            choices={{ enter: 'Enter', modEnter: isMac ? '⌘ Enter' : 'Ctrl+Enter' }}
            {...bind('sendKey')}
          />
          <ChoiceField
            label="Open files in"
            choices={{
              none: isMac ? 'Finder' : 'File manager',
              vscode: 'Visual Studio Code',
              cursor: 'Cursor',
              zed: 'Zed',
            }}
            {...bind('editor')}
          />
          <SwitchField
            label="Notifications"
            note="When a chat out of sight needs approval, fails or finishes."
            {...bind('notifications')}
          />
        </section>
        <section>
          <h3>Agents</h3>
          <ChoiceField
            label="Settings for"
            choices={Object.fromEntries(agents.map(({ kind, name }) => [kind, name]))}
            value={editedKind}
            save={async (kind) => setEditedKind(kind)}
          />
          {agents.map((agent) => agent.kind === editedKind && <AgentFields key={agent.kind} agent={agent} />)}
        </section>
        <section>
          <h3>Cost of a chat</h3>
          <DollarField
            label="Alert above ($)"
            placeholder={String(DEFAULT_COST_ALERT_USD)}
            note="Once a chat. On a subscription there is no alert unless you set an amount."
            {...bind('costAlertThresholdUSD')}
          />
          <DollarField
            label="Limit ($)"
            placeholder="None"
            note="Past it, Parley asks before each message. A running turn is not stopped."
            {...bind('costLimitUSD')}
          />
        </section>
        <TrustedFolders />
        <section>
          <h3>Troubleshooting</h3>
          <SwitchField
            label="Save raw streams"
            note="Keeps all that agents started from now on send and receive, in Parley’s data folder."
            {...bind('saveRawStreams')}
          />
        </section>
      </div>
    </Dialog>
  );
}

function AgentFields({ agent: { kind, commands, permissionModes } }: { agent: AgentProfile }): ReactNode {
  const all = useWorkspace(({ settings }) => settings.agents);
  const own = all[kind] ?? NO_AGENT_SETTINGS;
  const bind = (field: keyof AgentSettings) => ({
    value: own[field],
    save: (value: string) => changeSettings({ agents: { ...all, [kind]: { ...own, [field]: value } } }),
  });
  return (
    <>
      {' '}
      <TextField
        label="Path"
        placeholder={commands ? 'Found on your PATH' : 'Any program that speaks the Agent Client Protocol'}
        {...bind('path')}
      />
      <TextField label="Arguments" {...bind('args')} />
      <EnvironmentField kind={kind} />
      <TextField label="Default model" placeholder="The agent’s own default" {...bind('model')} />
      {permissionModes.length > 0 && (
        <ChoiceField
          label="Default permissions"
          choices={{
            '': 'The agent’s own default',
            ...Object.fromEntries(permissionModes.map(({ id, label }) => [id, label])),
          }}
          {...bind('permissionMode')}
        />
      )}{' '}
    </>
  );
}

function TrustedFolders(): ReactNode {
  const { trustedFolders, homeFolder } = useWorkspace();
  return (
    <section>
      <h3>Trusted folders</h3>
      {trustedFolders.length === 0 && (
        <p className={styles.note}>None yet. Parley asks before an agent first runs in a folder.</p>
      )}
      {trustedFolders.map((folder) => (
        <div key={folder} className={styles.folder}>
          {withTilde(homeFolder, folder)}
          <Button aria-label={`Revoke trust in ${folder}`} onClick={() => tell('distrustFolder', { folder })}>
            Revoke
          </Button>
        </div>
      ))}
    </section>
  );
}
