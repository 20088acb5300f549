import { useCallback, useSyncExternalStore } from 'react';
import { useChat } from '../chat/context.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { FileChecks } from './file-checks.ts';
import type { FileTarget } from './file-target.ts';

/** Paths are checked again for this long after the agent's last output or the user's last input. */
const ACTIVE_MS = 5000;

let lastInputAt = 0;
for (const type of ['focus', 'keydown', 'pointermove', 'wheel'])
  addEventListener(type, () => (lastInputAt = Date.now()), { capture: true, passive: true });

const checksByChat = new WeakMap<OpenChat, FileChecks>();

function checksOf(chat: OpenChat): FileChecks {
  const checks =
    checksByChat.get(chat) ??
    new FileChecks({
      existing: (paths) => request('existingPaths', { chatID: chat.id, paths }),
      isWorthRechecking: () => Date.now() - Math.max(chat.lastOutputAt, lastInputAt) < ACTIVE_MS,
    });
  checksByChat.set(chat, checks);
  return checks;
}

/** For each target, the first of its paths that exists, or else an empty string. */
export function useExisting(targets: readonly FileTarget[]): string[] {
  const checks = checksOf(useChat());
  // As strings, both stay the same while only the text around the paths grows.
  const wanted = targets.flatMap(({ paths }) => paths).join('\n');
  const watch = useCallback(
    (changed: () => void) => checks.watch(wanted.split('\n'), changed),
    [checks, wanted],
  );
  const found = (): string => targets.map(({ paths }) => paths.find((path) => checks.has(path))).join('\n');
  return useSyncExternalStore(watch, found, found).split('\n');
}
