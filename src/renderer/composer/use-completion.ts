import type { SlashCommand } from '@parley/agent-chat';
import fuzzysort from 'fuzzysort';
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { useShallow } from 'zustand/shallow';
import { useChat, useChatState } from '../chat/context.ts';
import { baseName } from '../ui/format.ts';
import { useWorkspace } from '../workspace/store.ts';
import { findFiles, prepareFiles } from './mentions/find-files.ts';
import { allCommands } from './slash-commands.ts';
import { submitDraft } from './submit.ts';

interface Suggestion {
  readonly label: string;
  readonly hint: string;
  /** Takes the place of the word being typed. */
  readonly text: string;
}

export interface Completion {
  readonly suggestions: readonly Suggestion[];
  readonly activeIndex: number;
  readonly accept: (suggestion: Suggestion) => void;
  /** Returns whether the key was the list's. */
  readonly onKeyDown: (event: KeyboardEvent) => boolean;
}

const NONE: readonly Suggestion[] = [];
const MAX_WORD_LENGTH = 300;

/** A command at the draft's start, or a mention anywhere, that ends at the caret. */
function wordAt(draft: string, caret: number): string | null {
  const before = draft.slice(Math.max(0, caret - MAX_WORD_LENGTH), caret);
  return (
    (caret <= MAX_WORD_LENGTH ? /^\/[^\s/]*$/.exec(before)?.[0] : undefined) ??
    /(?<=^|\s)@\S*$/.exec(before)?.[0] ??
    null
  );
}

function mentionOf(path: string): Suggestion {
  const isFolder = path.endsWith('/');
  const name = baseName(isFolder ? path.slice(0, -1) : path) + (isFolder ? '/' : '');
  return {
    label: name,
    hint: path.slice(0, -name.length),
    text: /\s/.test(path) ? `@"${path}" ` : `@${path} `,
  };
}

function useFileSuggestions(query: string | null): {
  query: string | null;
  suggestions: readonly Suggestion[];
} {
  const { id, folder } = useChat();
  const [found, setFound] = useState({ query: null as string | null, suggestions: NONE });
  const isMentioning = query !== null;
  useEffect(() => {
    if (isMentioning) prepareFiles(id, folder);
    return () => setFound({ query: null, suggestions: NONE });
  }, [isMentioning, id, folder]);
  useEffect(() => {
    let isCurrent = query !== null;
    if (query !== null)
      void findFiles(query).then(
        (paths) => isCurrent && setFound({ query, suggestions: paths.map(mentionOf) }),
      );
    return () => void (isCurrent = false);
  }, [query]);
  return found;
}

function useCommandSuggestions(query: string | null): readonly Suggestion[] {
  const offerings = useChatState(
    useShallow(({ commands, models, agentKind }) => ({ commands, models, agentKind })),
  );
  return useMemo(() => {
    if (query === null) return NONE;
    const all = allCommands(offerings);
    const matches = query
      ? fuzzysort
          .go(query, all, { keys: ['name', ({ aliases }) => aliases.join(' ')], limit: 0, threshold: 0.3 })
          .map(({ obj }) => obj)
      : all;
    const isBehind = ({ name, isTerminalOnly }: SlashCommand): number =>
      Number(isTerminalOnly && name !== query);
    return matches
      .toSorted((a, b) => isBehind(a) - isBehind(b))
      .map(({ name, argumentHint, description, isTerminalOnly }) => ({
        label: `/${name}`,
        hint: [isTerminalOnly && 'In the terminal', description, argumentHint].filter(Boolean).join(' · '),
        text: `/${name} `,
      }));
  }, [offerings, query]);
}

export function useCompletion(
  field: RefObject<HTMLTextAreaElement | null>,
  draft: string,
  caret: number,
): Completion {
  const chat = useChat();
  const { dispatch } = chat;
  const word = wordAt(draft, caret);
  const [choice, setChoice] = useState({ word, index: 0, isDismissed: false });
  if (choice.word !== word) setChoice({ word, index: 0, isDismissed: false });

  const fileQuery = word?.startsWith('@') ? word.slice(1) : null;
  const files = useFileSuggestions(fileQuery);
  const commands = useCommandSuggestions(word?.startsWith('/') ? word.slice(1) : null);
  const suggestions = choice.isDismissed ? NONE : fileQuery === null ? commands : files.suggestions;
  const activeIndex = Math.min(choice.index, suggestions.length - 1);

  function accept({ text }: Suggestion): void {
    const start = caret - (word?.length ?? 0);
    // More may have been typed since the key that chose it.
    const { value, selectionStart } = field.current ?? { value: draft, selectionStart: caret };
    const end = selectionStart - caret + start + text.length;
    flushSync(() =>
      dispatch({ type: 'inputChanged', text: value.slice(0, start) + text + value.slice(caret) }),
    );
    field.current?.setSelectionRange(end, end);
  }

  function onKeyDown({ key, shiftKey }: KeyboardEvent): boolean {
    const active = suggestions[activeIndex];
    const isChoosing = !shiftKey && (key === 'Tab' || key === 'Enter');
    // A quick typist's Enter can come before the list has caught up with the last letter.
    if (isChoosing && fileQuery !== null && files.query !== fileQuery && !choice.isDismissed) {
      void findFiles(fileQuery).then(([path]) => {
        const now = field.current?.value;
        if (!now?.startsWith(draft.slice(0, caret))) return;
        if (path) accept(mentionOf(path));
        else if (now === draft && key === 'Enter' && useWorkspace.getState().settings.sendKey === 'enter')
          submitDraft(chat, 'sendMessage');
      });
      return true;
    }
    if (!active) return false;
    const by = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (by) setChoice({ ...choice, index: (activeIndex + by + suggestions.length) % suggestions.length });
    else if (key === 'Escape') setChoice({ ...choice, isDismissed: true });
    // Enter on a command that is already whole runs it.
    else if (isChoosing && !(key === 'Enter' && active.text === `${word} `)) accept(active);
    else return false;
    return true;
  }

  return { suggestions, activeIndex, accept, onKeyDown };
}
