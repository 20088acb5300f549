import { AgentError } from '../../session/agent-error.ts';
import type { LaunchOptions } from '../agent-definition.ts';
import type { AcpConnection } from './connection.ts';
import { AcpError, RESOURCE_NOT_FOUND } from './errors.ts';
import { type Capabilities, SessionList, SessionState } from './wire.ts';

const NOT_FOUND =
  /\bsession(?: id)?:?(?: \S+)? (?:was |is )?(?:not found|does not exist)|(?:no such|unknown) session|invalid session identifier|no previous sessions/i;

/** A list that is longer than this tells nothing. */
const MAX_PAGES = 50;

function methodFor(can: Capabilities, { resume, forkFrom, knownTurns }: LaunchOptions): string | null {
  if (!resume) return 'session/new';
  if (forkFrom) return can.sessionCapabilities?.fork ? 'session/fork' : null;
  // A resume is quicker than a load, which replays the whole history.
  if (can.sessionCapabilities?.resume && !(knownTurns && can.loadSession)) return 'session/resume';
  return can.loadSession ? 'session/load' : null;
}

async function isUnlisted(connection: AcpConnection, cwd: string, id: string): Promise<boolean> {
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const list = SessionList.parse(await connection.request('session/list', { cwd, cursor }));
    if (list.sessions.some(({ sessionId }) => sessionId === id)) return false;
    cursor = list.nextCursor;
    if (!cursor) return true;
  }
  return false;
}

/** Fails with `sessionMissing`, which unlinks the chat from its session, only when the session has surely gone. */
export async function openSession(
  connection: AcpConnection,
  can: Capabilities,
  launch: LaunchOptions,
): Promise<SessionState & { sessionId: string }> {
  const { folder: cwd, resume, forkFrom, signInMethod } = launch;
  const method = methodFor(can, launch);
  if (!method)
    throw new AgentError({ kind: 'sessionMissing', message: 'The agent cannot go on with that session.' });
  const open = (): Promise<unknown> =>
    connection.request(method, { cwd, mcpServers: [], ...(resume && { sessionId: resume }) });
  try {
    const state = SessionState.parse(
      await open().catch(async (error: unknown) => {
        // Some agents are signed in only for as long as one process lasts.
        if (!signInMethod || !(error instanceof AcpError) || error.reason.kind !== 'signedOut') throw error;
        await connection.request('authenticate', { methodId: signInMethod });
        return open();
      }),
    );
    return { ...state, sessionId: (forkFrom ? null : resume) ?? state.sessionId ?? '' };
  } catch (error) {
    if (!resume || !(error instanceof AcpError) || error.reason.kind === 'signedOut') throw error;
    const { message } = error.reason;
    const hasGone =
      error.code === RESOURCE_NOT_FOUND ||
      NOT_FOUND.test(message) ||
      (can.sessionCapabilities?.list && (await isUnlisted(connection, cwd, resume).catch(() => false)));
    if (hasGone) throw new AgentError({ kind: 'sessionMissing', message });
    throw new AgentError({
      kind: error.reason.kind,
      message:
        'The agent could not open this conversation. If it keeps failing, choose Fork on the last turn to go on in a new session.',
      detail: message,
    });
  }
}
