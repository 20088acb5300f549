import type { KeyboardEvent } from 'react';
import { useWorkspace } from '../workspace/store.ts';

export const isSendKey = ({ key, shiftKey, altKey, metaKey, ctrlKey }: KeyboardEvent): boolean =>
  key === 'Enter' &&
  !shiftKey &&
  !altKey &&
  (useWorkspace.getState().settings.sendKey === 'enter' || metaKey || ctrlKey);
