import { type AgentInput, toAssistantError } from '@parley/agent-chat';
import { useEffect, useState } from 'react';
import type { Answer } from '../ipc/use-answer.ts';

/** What `load` makes of a part's content. */
export function useLoaded<Part extends AgentInput>(
  part: Part,
  load: (part: Part) => Promise<string>,
): Answer<string> {
  const [answer, setAnswer] = useState<Answer<string> & { part: Part }>();
  useEffect(() => {
    let isCurrent = true;
    load(part).then(
      (value) => isCurrent && setAnswer({ part, value }),
      (error: unknown) => isCurrent && setAnswer({ part, error: toAssistantError(error).message }),
    );
    return () => void (isCurrent = false);
  }, [part, load]);
  return answer?.part === part ? answer : {};
}
