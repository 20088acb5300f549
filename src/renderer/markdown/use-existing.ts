import { useCallback, useSyncExternalStore } from 'react';
import { useChat } from '../chat/context.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { FileChecks } from './file-checks.ts';
import type { FileTarget } from './file-target.ts';

/** A window in the background goes on checking this long after the agent's last output. */
const ACTIVE_MS = 5000;

const checksByChat = new WeakMap<OpenChat, FileChecks>();

function checksOf(chat: OpenChat): FileChecks {
  const checks =
    checksByChat.get(chat) ??
    new FileChecks({
      existing: (paths) => request('existingPaths', { chatID: chat.id, paths }),
      isWorthRechecking: () => document.hasFocus() || Date.now() - chat.lastOutputAt < ACTIVE_MS,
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
