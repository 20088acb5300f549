import type { SessionID } from '@parley/agent-chat';
import { Hourglass, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { RestoreTarget } from '../../preload/changes.ts';
import type { RestorePreview } from '../../preload/changes.ts';
import { shareFiles } from '../../preload/folders.ts';
import { isAtWork } from '../../preload/needs-user.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { revealInvisible } from '../code/invisible.ts';
import { tell } from '../ipc/tell.ts';
import { type Answer, useAnswer } from '../ipc/use-answer.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { countOf, nameSome, relativeTo } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { titleOf } from '../workspace/chat-order.ts';
import { useWorkspace } from '../workspace/store.ts';
import styles from './changes.module.css';

const EFFECTS = { added: 'Bring back', modified: 'Revert', renamed: 'Revert', deleted: 'Delete' };
const MAX_LISTED = 200;

/** What a restore would do, asked again whenever an agent in the folder starts or stops. `working` must stop first. */
export function useRestorePreview(
  chatID: SessionID,
  target: RestoreTarget,
): Answer<RestorePreview | null> & { working: string[] } {
  const working = useWorkspace(
    useShallow(({ chats, terminals }) => {
      const own = chats.find(({ id }) => id === chatID);
      return chats
        .filter(
          (chat) =>
            own && shareFiles(own, chat) && (isAtWork(chat) || terminals.includes(`agent/${chat.id}`)),
        )
        .map(titleOf);
    }),
  );
  return { ...useAnswer('previewRestore', { chatID, target }, working.join()), working };
}

export function RestorePreviewView({
  chat,
  preview: { root, files, skipped, otherChats, hasHeadMoved },
  working,
}: {
  chat: OpenChat;
  preview: RestorePreview;
  working: readonly string[];
}): ReactNode {
  const contested = files.filter(({ isContested }) => isContested);
  const ordered = [...contested, ...files.filter(({ isContested }) => !isContested)];
  const quoted = (titles: readonly string[]): string => nameSome(titles.map((title) => `“${title}”`));

  return (
    <div className={styles.preview}>
      {files.length > 0 && (
        <ul aria-label="Files to restore" tabIndex={0}>
          {ordered.slice(0, MAX_LISTED).map(({ path, status, isContested }) => (
            <li key={path}>
              <small>{EFFECTS[status]}</small>{' '}
              <span className={layout.truncated}>
                {revealInvisible(relativeTo(chat.folder, `${root}/${path}`))}
              </span>{' '}
              {isContested && <em>maybe not the agent’s doing</em>}
            </li>
          ))}
          {files.length > MAX_LISTED && <li>and {countOf(files.length - MAX_LISTED, 'more file')}</li>}
        </ul>
      )}
      {files.length > 0 && (contested.length > 0 || otherChats.length > 0 || hasHeadMoved) && (
        <Banner icon={TriangleAlert} tone="warning">
          <p>
            {contested.length > 0 &&
              `You or another chat may have changed ${contested.length === 1 ? 'one of these files' : `${contested.length} of these files`} too, and those changes would go as well. `}
            {otherChats.length > 0 && `${quoted(otherChats)} also worked in this folder since. `}
            {hasHeadMoved && 'The repository is on another commit now, and stays there. '} A restore can be
            undone.
          </p>
        </Banner>
      )}
      {skipped.length > 0 && <p>Not in the checkpoint, and left alone: {nameSome(skipped)}.</p>}
      {working.length > 0 && (
        <Banner
          icon={Hourglass}
          tone="neutral"
          role="status"
          actions={<Button onClick={() => tell('stopFolder', { chatID: chat.id })}>Stop them now</Button>}
        >
          <p>Waiting for the agents in this folder to stop: {quoted(working)}.</p>
        </Banner>
      )}
    </div>
  );
}
