import { readCommandOutput, readComment, type TextInput } from '@parley/agent-chat';
import type { ReactNode } from 'react';
import { Frame } from '../code/frame.tsx';
import { OutputView } from '../code/output-view.tsx';
import { Passage, useSoughtIn } from '../find/passage.tsx';
import { Disclosure } from '../tools/disclosure.tsx';
import layout from '../ui/layout.module.css';
import styles from './attachments.module.css';
import { wholeText } from './content.ts';
import { describeInput, InputIcon } from './label.tsx';
import { useLoaded } from './use-loaded.ts';

/** A command with its output, a review comment or a long text, in a sent prompt. */
export function TextCard({ part, cardKey }: { part: TextInput; cardKey: string }): ReactNode {
  const { card, stored } = part;
  if (card?.type === 'comment' && !stored) {
    const { comment, line } = readComment(part.text, card.place);
    return (
      <div className={styles.card} role="group" aria-label="Review comment" data-card={cardKey}>
        <div className={styles.place}>
          <InputIcon part={part} />
          <span>{card.place}</span>
        </div>
        <p className={styles.comment} dir="auto">
          {comment}
        </p>
        {line.trim() && <code className={styles.line}>{line}</code>}
      </div>
    );
  }
  const isCommand = card?.type === 'command';
  return (
    <div className={styles.card} role="group" aria-label={isCommand ? 'Command' : 'Long text'}>
      <Disclosure
        id={cardKey}
        startsOpen={isCommand && !stored}
        summary={
          <>
            <InputIcon part={part} />
            {isCommand ? (
              <code className={styles.command}>{card.command}</code>
            ) : (
              <span className={layout.truncated}>{describeInput(part)}</span>
            )}
          </>
        }
      >
        <Frame>
          <Passage cardKey={cardKey} kind="prompt">
            <WholeText part={part} cardKey={cardKey} />
          </Passage>
        </Frame>
      </Disclosure>
    </div>
  );
}

function WholeText({ part, cardKey }: { part: TextInput; cardKey: string }): ReactNode {
  const { value, error } = useLoaded(part, wholeText);
  // Find counts its matches in the whole text, command and all.
  const isSought = useSoughtIn(cardKey, 'prompt') !== null;
  const text = part.stored ? value : part.text;
  if (text === undefined) return <p className={styles.remark}>{error ?? 'Loading…'}</p>;
  if (part.card?.type !== 'command') return <OutputView text={text} isWhole />;
  const { command } = part.card;
  const shown = isSought || command.includes('\n') ? text : readCommandOutput(text, command);
  return shown ? <OutputView text={shown} /> : <p className={styles.remark}>No output.</p>;
}
