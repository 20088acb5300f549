import { AgentKind } from '../../../model/index.ts';
import type { DriverHost } from '../../common/driver.ts';
import { acpAgent } from '../preset.ts';
import type { Quirks } from '../quirks.ts';
import { openCodeTranscripts } from '../saved/index.ts';
import type { CallFields } from '../wire.ts';
import { describeMistake } from './opencode-errors.ts';

const NOT_FROM_MCP = /^(doom_loop|external_directory|plan_enter|plan_exit|apply_patch|\w+_mcp_resource\w*)$/;

function cleanCall(fields: CallFields): CallFields {
  const { kind, title = '' } = fields;
  // A call to a tool that the rules have removed is reported as completed.
  if (title === 'Invalid Tool') return { ...fields, title: undefined, status: 'failed' };
  // An MCP tool is told only by its name, which is `server_tool`.
  const [, server, tool] = /^([\w-]+?)_([\w-]+)$/.exec(title) ?? [];
  return kind === 'other' && server && tool && !NOT_FROM_MCP.test(title)
    ? { ...fields, mcp: { server, tool } }
    : fields;
}

/** Neither its errors nor its logs have the status, but the message that it stores does. */
async function statusOfFailure({ runAgent }: DriverHost, sessionID: string): Promise<number | null> {
  if (!runAgent || !/^\w+$/.test(sessionID)) return null;
  const query = `select json_extract(data, '$.error.data.statusCode') as status from message where session_id = '${sessionID}' order by time_created desc, id desc limit 1`;
  const { stdout } = await runAgent(['db', query, '--format', 'json']);
  return Number(/"status": *(\d+)/.exec(stdout)?.[1]) || null;
}

/** For a host that does not call `inspect`. By default OpenCode runs and edits unasked. */
const ASK_FIRST = JSON.stringify({ bash: 'ask', edit: 'ask', webfetch: 'ask', task: 'deny' });

const quirks: Quirks = {
  minimumVersion: '1.18.3',
  describeFailedStart: (stderr) =>
    `${describeMistake(stderr, 'acp')}\nAlso check OpenCode’s arguments in Settings.`,
  cleanCall,
  statusOfFailure,
  // The built-in review needs a subagent. The description tells it from a user's command of that name.
  describeCommand: ({ name, description }) => ({
    isTerminalOnly: name === 'review' && description.startsWith('review changes ['),
  }),
  givesSnippets: true,
  startsBeforeAsking: true,
  modeWithoutEdits: 'plan',
  countsLastCall: true,
  forbiddenCall:
    /^(The user has specified a rule which prevents|[\w ]+: Model tried to call unavailable tool)/,
  isFailedRequest: (line, sessionID) =>
    line.includes('message="stream error"') && line.includes(`session.id=${sessionID} small=false`),
  objectionTo: (model) =>
    model.startsWith('opencode/')
      ? `OpenCode would send this to ${model}, on its own hosted service, which you have not chosen here. Choose a model, or sign in to a provider.`
      : null,
};

export const openCode = acpAgent(quirks, {
  profile: {
    kind: AgentKind.parse('opencode'),
    name: 'OpenCode',
    commands: { install: 'npm install -g opencode-ai', update: 'opencode upgrade' },
    compactPrompt: '/compact',
    permissionModes: [
      { id: 'build', label: 'Ask first' },
      { id: 'plan', label: 'Plan only' },
    ],
    capabilities: ['terminal', 'signIn'],
  },
  executableName: 'opencode',
  disturbingVariables: ['OPENCODE', 'OPENCODE_SERVER_PASSWORD'],
  bypassArgument: /^--(auto$|yolo|dangerously)/,
  signInArguments: ['auth', 'login'],
  inspect: async (machine) => (await import('./opencode-rules.ts')).inspectOpenCode(machine),
  savedTranscripts: openCodeTranscripts,
  // Only its logs tell of retries. With no password, it would serve its whole API to anyone on the machine.
  launch: ({ secret, findings }) => ({
    args: ['acp', '--print-logs', '--log-level', 'ERROR'],
    env: { OPENCODE_SERVER_PASSWORD: secret, ...(findings === null && { OPENCODE_PERMISSION: ASK_FIRST }) },
  }),
  launchTerminal: ({ resume, secret }) => ({
    args: [`--session=${resume}`],
    env: { OPENCODE_SERVER_PASSWORD: secret },
  }),
});
