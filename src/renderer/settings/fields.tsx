import { toAssistantError } from '@parley/agent-chat';
import { type ReactNode, useId, useState } from 'react';
import { reportFailure } from '../ipc/tell.ts';
import styles from './settings.module.css';

interface FieldProps<Value> {
  readonly label: string;
  readonly note?: string;
  /** Shown as an error, in the note's place. */
  readonly problem?: string | undefined;
  readonly action?: ReactNode;
  readonly value: Value;
  /** Rejects with the reason if the value is refused. */
  readonly save: (value: Value) => Promise<void>;
}

/** A change that is refused stays in the field, with the reason under it. */
function useField<Value>({ label, note, problem, action, save }: FieldProps<Value>) {
  const id = useId();
  const [refusal, setError] = useState<string | null>(null);
  const error = refusal ?? problem ?? null;
  const remark = error ?? note;
  return {
    control: { id, 'aria-invalid': error !== null, 'aria-describedby': remark && `${id}-note` },
    refuse: setError,
    change: (value: Value): void => {
      save(value).then(
        () => setError(null),
        (reason: unknown) => {
          setError(toAssistantError(reason).message);
          // Closing the dialog also leaves the field.
          if (!document.getElementById(id)?.checkVisibility()) reportFailure(reason);
        },
      );
    },
    wrap: (control: ReactNode): ReactNode => (
      <div className={styles.field}>
        <label htmlFor={id}>{label}</label>
        {control}
        {remark && (
          <p id={`${id}-note`} className={styles.note} role={error ? 'alert' : undefined}>
            {remark}
          </p>
        )}
        {action}
      </div>
    ),
  };
}

/** Saved on leaving the field: half a path or half an argument would only break the agent. */
export function TextField(
  props: FieldProps<string> & { placeholder?: string; isMultiline?: boolean },
): ReactNode {
  const { control, change, wrap } = useField(props);
  const Control = props.isMultiline ? 'textarea' : 'input';
  return wrap(
    <Control
      {...control}
      spellCheck={false}
      placeholder={props.placeholder}
      defaultValue={props.value}
      onBlur={({ target }) => target.value !== props.value && change(target.value)}
    />,
  );
}

export function DollarField(props: FieldProps<number | null> & { placeholder: string }): ReactNode {
  const { control, change, refuse, wrap } = useField(props);
  function read({ validity, value, valueAsNumber }: HTMLInputElement): void {
    if (validity.valid) change(value === '' ? null : valueAsNumber);
    else refuse('Enter an amount of zero or more.');
  }
  return wrap(
    <input
      {...control}
      type="number"
      min={0}
      step="any"
      placeholder={props.placeholder}
      defaultValue={props.value ?? ''}
      onInput={({ currentTarget }) => read(currentTarget)}
    />,
  );
}

export function ChoiceField<Value extends string>(
  props: FieldProps<Value> & { choices: Readonly<Record<Value, string>> },
): ReactNode {
  const { control, change, wrap } = useField(props);
  return wrap(
    <select {...control} value={props.value} onChange={({ target }) => change(target.value as Value)}>
      {Object.entries<string>(props.choices).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>,
  );
}

export function SwitchField(props: FieldProps<boolean>): ReactNode {
  const { control, change, wrap } = useField(props);
  return wrap(
    <input
      {...control}
      type="checkbox"
      checked={props.value}
      onChange={({ target }) => change(target.checked)}
    />,
  );
}
