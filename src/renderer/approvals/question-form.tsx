import type { Question } from '@parley/agent-chat';
import type { ReactNode } from 'react';
import { reveal } from '../code/invisible.ts';
import styles from './approvals.module.css';

interface Props {
  readonly id: string;
  readonly questions: readonly Question[];
  readonly onAnswer: (answers: Record<string, string>) => void;
}

export function QuestionForm({ id, questions, onAnswer }: Props): ReactNode {
  function submit(form: HTMLFormElement): void {
    const data = new FormData(form);
    const answers = questions.map(({ text, allowsMany }, index) => {
      const own = (data.get(`own-${index}`) as string).trim();
      const chosen = data.getAll(`choice-${index}`) as string[];
      return [text, own && !allowsMany ? own : [...chosen, own].filter(Boolean).join(', ')] as const;
    });
    const unanswered = answers.findIndex(([, answer]) => answer === '');
    if (unanswered === -1) onAnswer(Object.fromEntries(answers));
    else form.querySelectorAll('fieldset')[unanswered]?.querySelector('input')?.focus({ focusVisible: true });
  }

  return (
    <form
      id={id}
      className={styles.questions}
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {questions.map(({ text, allowsMany, options }, index) => (
        <fieldset key={index}>
          <legend>{reveal(text)}</legend>
          {options.map(({ label, description, preview }) => (
            <label key={label}>
              <input type={allowsMany ? 'checkbox' : 'radio'} name={`choice-${index}`} value={label} />
              <span>
                {reveal(label)} <small>{reveal(description)}</small>
                {preview && <code className={styles.preview}>{reveal(preview)}</code>}
              </span>
            </label>
          ))}
          <input
            type="text"
            name={`own-${index}`}
            aria-label="Your own answer"
            placeholder="Or type your own answer"
          />
        </fieldset>
      ))}
    </form>
  );
}
