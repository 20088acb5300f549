import { Command, defaultFilter } from 'cmdk';
import { type ReactNode, useRef, useState } from 'react';
import { COMMAND_LIST } from '../../preload/commands.ts';
import type { ChatSummary } from '../../preload/contract.ts';
import { hasCapability } from '../agents/capabilities.ts';
import { Dialog } from '../ui/dialog.tsx';
import { baseName } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { byRecency, titleOf } from '../workspace/chat-order.ts';
import { closeDialog } from '../workspace/panels.ts';
import { selectShownChat, showChat, useWorkspace } from '../workspace/store.ts';
import styles from './palette.module.css';
import { runFromPalette } from './run-command.ts';
import { shortcutLabel } from './shortcuts.ts';

interface Entry {
  readonly id: string;
  readonly title: string;
  readonly hint: string;
  readonly searchText: string;
  readonly run: () => void;
}

const RECENT_CHATS = 6;
const MAX_RESULTS = 40;

const actionsFor = (chat: ChatSummary | undefined): Entry[] =>
  COMMAND_LIST.filter(
    ([id, { needs }]) => id !== 'openPalette' && (!needs || (chat && hasCapability(chat.agentKind, needs))),
  ).map(([id, { title }]): Entry => ({
    id,
    title,
    hint: shortcutLabel(id),
    searchText: title,
    run: () => runFromPalette(id),
  }));

/** Ranked here, not by cmdk, which would mount a row for each of a thousand chats to do it. */
function rank(entries: readonly Entry[], query: string): Entry[] {
  return entries
    .map((entry) => ({ entry, score: defaultFilter(entry.searchText, query) }))
    .filter(({ score }) => score > 0)
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MAX_RESULTS)
    .map(({ entry }) => entry);
}

export function Palette(): ReactNode {
  const [query, setQuery] = useState('');
  const root = useRef<HTMLDivElement>(null);
  const chats = byRecency(useWorkspace((workspace) => workspace.chats)).map((chat): Entry => {
    const hint = `${baseName(chat.folder)}${chat.isArchived ? ' · archived' : ''}`;
    return {
      id: chat.id,
      title: titleOf(chat),
      hint,
      searchText: `${titleOf(chat)} ${hint}`,
      run: () => showChat(chat.id),
    };
  });
  const actions = actionsFor(useWorkspace(selectShownChat));
  const groups = query.trim()
    ? { Results: rank([...actions, ...chats], query.trim()) }
    : { 'Recent chats': chats.slice(0, RECENT_CHATS), Actions: actions };

  function choose({ run }: Entry): void {
    // Closing first gives the focus back, so that the action can take it.
    root.current?.closest('dialog')?.close();
    closeDialog('palette');
    run();
  }

  return (
    <Dialog title="Command palette" hidesTitle onClose={() => closeDialog('palette')}>
      <Command
        ref={root}
        className={styles.palette}
        label="Go to a chat or run a command"
        shouldFilter={false}
        vimBindings={false}
        loop
      >
        <Command.Input
          data-autofocus
          value={query}
          onValueChange={setQuery}
          placeholder="Go to a chat or run a command"
        />
        <Command.List>
          <Command.Empty>Nothing matches.</Command.Empty>
          {Object.entries<Entry[] | undefined>(groups).map(
            ([heading, entries = []]) =>
              entries.length > 0 && (
                <Command.Group key={heading} heading={heading}>
                  {entries.map((entry) => (
                    <Command.Item key={entry.id} value={entry.id} onSelect={() => choose(entry)}>
                      <span className={layout.truncated}>{entry.title}</span>
                      <span className={styles.hint}>{entry.hint}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ),
          )}
        </Command.List>
      </Command>
    </Dialog>
  );
}
