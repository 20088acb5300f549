import { AgentKind } from '../../model/index.ts';
import type { AgentProfile } from '../agent-definition.ts';

export const PROFILE: AgentProfile = {
  kind: AgentKind.parse('claude'),
  name: 'Claude Code',
  commands: { install: 'npm install -g @anthropic-ai/claude-code', update: 'claude update' },

  compactPrompt: '/compact',
  permissionModes: [
    { id: 'default', label: 'Ask first' },
    { id: 'acceptEdits', label: 'Accept edits' },
    { id: 'plan', label: 'Plan only' },
  ],
  capabilities: ['steering', 'extraFolders', 'denialReason', 'terminal', 'signIn', 'rewind'],
};
