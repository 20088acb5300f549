import { LineFramer } from '../../session/line-framer.ts';
import type { TerminalSession } from '../../session/terminal-session.ts';
import type { SignInStep } from '../agent-definition.ts';
import { refusal } from '../common/process-session.ts';
import { AcpConnection } from './connection.ts';
import { AuthMethods } from './wire.ts';

async function read(terminal: TerminalSession, connection: AcpConnection): Promise<void> {
  const framer = new LineFramer({
    line(text) {
      try {
        connection.received(JSON.parse(text));
      } catch {
        // It is a log line, not a message.
      }
    },
    lineTooLong() {},
  });
  for await (const chunk of terminal.rawStdout) framer.push(chunk);
  const message = `The agent ended before it had signed in. ${(await terminal.exit).stderrTail}`;
  connection.close({ kind: 'crashed', message: message.trim() });
}

/** A terminal method comes first, since there the user sees and chooses each step. Otherwise it is the agent's first. */
export async function negotiateSignIn(
  terminal: TerminalSession,
  announce: (methodName: string) => void,
): Promise<SignInStep> {
  const connection = new AcpConnection(
    (message) => terminal.write(`${JSON.stringify(message)}\n`),
    async () => ({ outcome: { outcome: 'cancelled' } }),
  );
  await terminal.start();
  void read(terminal, connection);
  const methods = AuthMethods.parse((await connection.initialize('The agent')).authMethods);
  const inTerminal = methods.find(({ type }) => type === 'terminal');
  if (inTerminal) return { run: { args: inTerminal.args ?? [], env: inTerminal.env ?? {} } };
  const method = methods.find(({ type = 'agent' }) => type === 'agent');
  if (!method) throw refusal('This agent offers no way to sign in from here. See its own documentation.');
  announce(method.name);
  await connection.request('authenticate', { methodId: method.id });
  return { usedMethod: method.id };
}
