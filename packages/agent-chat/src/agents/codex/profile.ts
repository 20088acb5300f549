import { AgentKind } from '../../model/index.ts';
import type { AgentProfile } from '../agent-definition.ts';

export const PROFILE: AgentProfile = {
  kind: AgentKind.parse('codex'),
  name: 'Codex',
  commands: { install: 'npm install -g @openai/codex', update: 'npm install -g @openai/codex@latest' },
  compactPrompt: '/compact',
  permissionModes: [
    { id: 'default', label: 'Ask first' },
    { id: 'sandboxed', label: 'Work in the sandbox' },
    { id: 'plan', label: 'Plan only' },
  ],
  capabilities: ['steering', 'extraFolders', 'terminal', 'signIn', 'rewind'],
};
