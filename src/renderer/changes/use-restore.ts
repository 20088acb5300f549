import type { SessionID } from '@parley/agent-chat';
import { useMemo, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { shareFiles } from '../../preload/folders.ts';
import { isAtWork } from '../../preload/needs-user.ts';
import type { RestoreChoice, RestoreFile, RestorePreview, RestoreTarget } from '../../preload/restore.ts';
import { useAnswer } from '../ipc/use-answer.ts';
import { titleOf } from '../workspace/chat-order.ts';
import { useWorkspace } from '../workspace/store.ts';

export interface Restoring {
  /** Undefined until it has loaded, and null where there is no checkpoint. */
  readonly preview: RestorePreview | null | undefined;
  readonly error: string | undefined;
  /** The titles of the chats in the folder whose agents must stop first. */
  readonly working: readonly string[];
  readonly isOnlyOwnWorking: boolean;
  readonly ticked: ReadonlySet<string>;
  readonly choice: RestoreChoice;
  /** Also ticks the files that go with these. */
  readonly tick: (files: readonly RestoreFile[], isTicked: boolean) => void;
}

/** What a restore would do, asked again whenever an agent in the folder starts or stops, and what the user has ticked. */
export function useRestore(chatID: SessionID, target: RestoreTarget): Restoring {
  const workingChats = useWorkspace(
    useShallow(({ chats, terminals }) => {
      const own = chats.find(({ id }) => id === chatID);
      return chats.filter(
        (chat) => own && shareFiles(own, chat) && (isAtWork(chat) || terminals.includes(`agent/${chat.id}`)),
      );
    }),
  );
  const occasion = workingChats.map(({ id }) => id).join();
  const { value: preview, error } = useAnswer('previewRestore', { chatID, target }, occasion);
  const [changed, setChanged] = useState<ReadonlyMap<string, boolean>>(new Map());

  const { ticked, choice } = useMemo(() => {
    const files = preview?.files ?? [];
    const chosen = files.filter(({ path, isTicked }) => changed.get(path) ?? isTicked);
    return {
      ticked: new Set(chosen.map(({ path }) => path)),
      choice: {
        ticked: chosen.flatMap(({ path, version, isTicked }) => (isTicked ? [] : { path, version })),
        unticked: [...changed].flatMap(([path, isTicked]) => (isTicked ? [] : path)),
      },
    };
  }, [preview, changed]);

  function tick(files: readonly RestoreFile[], isTicked: boolean): void {
    const groups = new Set(files.map(({ group }) => group));
    const together = preview?.files.filter(({ group }) => groups.has(group)) ?? [];
    setChanged(new Map([...changed, ...together.map(({ path }) => [path, isTicked] as const)]));
  }

  const isOnlyOwnWorking = occasion === chatID && workingChats.every(isAtWork);
  return { preview, error, working: workingChats.map(titleOf), isOnlyOwnWorking, ticked, choice, tick };
}
