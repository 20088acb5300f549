import { toAssistantError } from '@parley/agent-chat';
import { useEffect, useMemo, useState } from 'react';
import type { JSONOf, Payload, RequestName, Result } from '../../preload/contract.ts';
import { parse, request } from './bridge.ts';

export interface Answer<Value> {
  /** Undefined until the first answer. It stays while the same question is asked again. */
  readonly value?: Value;
  readonly error?: string;
}

/** Asks main, and asks again when the payload or `occasion` changes. */
export function useAnswer<Name extends RequestName>(
  name: Name,
  payload: Payload<Name>,
  occasion = '',
): Answer<Result<Name>> {
  const question = JSON.stringify(payload);
  const [answer, setAnswer] = useState<Answer<Result<Name>> & { question: string; occasion: string }>();

  useEffect(() => {
    let isCurrent = true;
    request(name, JSON.parse(question) as Payload<Name>).then(
      (value) => isCurrent && setAnswer({ question, occasion, value }),
      (error: unknown) =>
        isCurrent && setAnswer({ question, occasion, error: toAssistantError(error).message }),
    );
    return () => void (isCurrent = false);
  }, [name, question, occasion]);

  return answer?.question === question ? answer : {};
}

export const useParsed = <Value>(json: JSONOf<Value> | undefined): Value | undefined =>
  useMemo(() => (json ? parse(json) : undefined), [json]);
