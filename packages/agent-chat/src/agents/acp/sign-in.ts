import { LineFramer } from '../../session/line-framer.ts';
import type { TerminalSession } from '../../session/terminal-session.ts';
import type { SignInRequest, SignInStep } from '../agent-definition.ts';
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

export async function negotiateSignIn(
  terminal: TerminalSession,
  { methodID, announce }: SignInRequest,
): Promise<SignInStep> {
  const connection = new AcpConnection(
    (message) => terminal.write(`${JSON.stringify(message)}\n`),
    async () => ({ outcome: { outcome: 'cancelled' } }),
  );
  await terminal.start();
  void read(terminal, connection);
  const { authMethods } = await connection.initialize('The agent');
  const methods = AuthMethods.parse(authMethods).filter(
    ({ id, type = 'agent' }) =>
      ['agent', 'terminal'].includes(type) && (methodID === null || id === methodID),
  );
  const [method] = methods;
  if (!method) throw refusal('This agent offers no way to sign in from here. See its own documentation.');
  // The method decides which account pays, so Parley never picks one.
  if (methods.length > 1)
    return {
      type: 'choose',
      methods: methods.map(({ id, name, description }) => ({ id, name, description })),
    };
  if (method.type === 'terminal')
    return { type: 'runInTerminal', invocation: { args: method.args ?? [], env: method.env ?? {} } };
  announce(method.name);
  await connection.request('authenticate', { methodId: method.id });
  return { type: 'signedIn', methodID: method.id };
}
