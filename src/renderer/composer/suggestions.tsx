import type { ReactNode } from 'react';
import layout from '../ui/layout.module.css';
import styles from './composer.module.css';
import type { Completion } from './use-completion.ts';

export const SUGGESTIONS_ID = 'suggestions';

const reveal = (option: HTMLElement | null): void => option?.scrollIntoView({ block: 'nearest' });

/** The focus stays in the text field, which has the keys for this list. */
export function Suggestions({ suggestions, activeIndex, accept }: Completion): ReactNode {
  return (
    <div
      id={SUGGESTIONS_ID}
      className={styles.suggestions}
      role="listbox"
      aria-label="Suggestions"
      tabIndex={0}
    >
      {suggestions.map((suggestion, index) => (
        <div
          key={suggestion.text}
          ref={index === activeIndex ? reveal : undefined}
          id={`${SUGGESTIONS_ID}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === activeIndex}
          onMouseDown={(event) => {
            event.preventDefault();
            accept(suggestion);
          }}
        >
          <span className={layout.truncated}>{suggestion.label}</span>{' '}
          <small className={layout.truncated}>{suggestion.hint}</small>
        </div>
      ))}
    </div>
  );
}
