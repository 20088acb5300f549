import { commentInput } from '@parley/agent-chat';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import type { CommentDraft } from '../../preload/chat-view.ts';
import { attachText } from '../attachments/attach.ts';
import { useChat } from '../chat/context.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import styles from './changes.module.css';

type Line = CommentDraft['line'];

const placeOf = ({ file, line: { sign, number } }: CommentDraft): string =>
  `${file}${number === null ? '' : `:${number}`}${sign === '-' ? ' (a removed line)' : ''}`;

/** Opens a comment on a line, or finds the one that is open there. Empty ones close. */
export function startComment(chat: OpenChat, file: string, { sign, number, text }: Line): Line {
  const drafts = chat.view.getState().commentDrafts.filter((draft) => draft.text !== '');
  const blank = { file, line: { sign, number, text }, text: '' };
  const open = drafts.find((draft) => placeOf(draft) === placeOf(blank) && draft.line.text === text);
  chat.changeView({ commentDrafts: open ? drafts : [...drafts, blank] });
  return (open ?? blank).line;
}

/** A comment joins the draft as an attachment, and so goes out with the next prompt. */
export function CommentField({
  draft,
  isAdrift,
  takesFocus,
  onFocus,
}: {
  draft: CommentDraft;
  /** Its line is not in the diff that is shown. */
  isAdrift: boolean;
  takesFocus: boolean;
  onFocus: () => void;
}): ReactNode {
  const chat = useChat();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (takesFocus) field.current?.focus();
  }, [takesFocus]);

  const replaceWith = (...next: CommentDraft[]): void =>
    chat.changeView({
      commentDrafts: chat.view
        .getState()
        .commentDrafts.flatMap((each) => (each.line === draft.line ? next : each)),
    });

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing || event.shiftKey || (event.key !== 'Enter' && event.key !== 'Escape'))
      return;
    event.preventDefault();
    const comment = draft.text.trim();
    if (event.key === 'Enter' && comment)
      attachText(chat, commentInput(placeOf(draft), comment, draft.line.text));
    event.currentTarget.closest<HTMLElement>('[role=group]')?.focus();
    replaceWith();
  }

  return (
    <>
      {isAdrift && <p className={styles.adrift}>Your comment on another version of {placeOf(draft)}</p>}
      <textarea
        ref={field}
        className={styles.comment}
        aria-label="Comment"
        placeholder="Comment. Enter adds it to your next message."
        value={draft.text}
        onChange={({ target }) => replaceWith({ ...draft, text: target.value })}
        onFocus={onFocus}
        onKeyDown={onKeyDown}
      />
    </>
  );
}
