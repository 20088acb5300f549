import type { AssistantError } from '../../model/index.ts';
import type { TerminalExit } from '../../session/terminal-session.ts';
import { PROFILE } from './profile.ts';

/** Why the CLI ended when nobody asked it to. */
export function exitError({ exitCode, signal, stderrTail }: TerminalExit): AssistantError {
  const detail = stderrTail ? { detail: stderrTail } : {};
  const unknownOption =
    /unknown option '(--(?:thinking-display|forward-subagent-text|include-partial-messages|input-format))'/.exec(
      stderrTail,
    )?.[1];
  if (unknownOption) {
    return {
      kind: 'tooOld',
      message: `This version of ${PROFILE.name} does not know ${unknownOption}.`,
      ...detail,
    };
  }
  const how = signal ? `was killed by ${signal}` : `exited with code ${exitCode}`;
  return { kind: 'crashed', message: `${PROFILE.name} ${how}.`, ...detail };
}
