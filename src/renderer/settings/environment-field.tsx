import type { AgentKind } from '@parley/agent-chat';
import { type ReactNode, useState } from 'react';
import type { SavedEnvironment } from '../../preload/settings.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { useAnswer } from '../ipc/use-answer.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from './fields.tsx';

const NOTES: Record<SavedEnvironment['protection'], string> = {
  keychain: 'One variable a line. Encrypted with a key in the system keychain.',
  noKeychain:
    'One variable a line. This system has no keychain that Parley can use, so they are stored unencrypted.',
  refused: 'One variable a line. The system keychain refused, so they are still stored unencrypted.',
};
const UNREADABLE =
  'The saved values cannot be read, because the system keychain refused or has changed, so this agent will not start. Restart Parley and allow it to use the keychain, or replace the values here.';

export function EnvironmentField({ kind }: { kind: AgentKind }): ReactNode {
  const [saveCount, setSaveCount] = useState(0);
  const { value: saved, error } = useAnswer('savedEnvironment', { kind }, String(saveCount));
  if (!saved) return error && <p role="alert">{error}</p>;

  async function save(text: string): Promise<void> {
    await request('saveEnvironment', { kind, text });
    setSaveCount((count) => count + 1);
  }
  return (
    <TextField
      label="Environment"
      isMultiline
      placeholder="NAME=value"
      note={NOTES[saved.protection]}
      problem={saved.text === null ? UNREADABLE : undefined}
      action={
        saved.text === null && (
          <Button onClick={() => void save('').catch(reportFailure)}>Discard saved values</Button>
        )
      }
      value={saved.text ?? ''}
      save={save}
    />
  );
}
