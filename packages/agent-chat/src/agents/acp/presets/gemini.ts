import { AgentKind } from '../../../model/index.ts';
import { textOfBlock } from '../../common/content-blocks.ts';
import { acpAgent } from '../preset.ts';
import { geminiTranscripts } from '../saved/index.ts';
import type { CallFields, Update } from '../wire.ts';

const INTERNAL = /^(<session_context>|\[Function (Call|Response): [^\]]*\]$)/;
const RETRY = /^\[Retry (\d+)\/(\d+)\] ([^]*)\. Retrying in (\d+)s\.\.\.$/;
const COMMAND_NOTE = /^\[(?:in ([^]*?)|current working directory [^]*?)\](?: \(([^]*)\))?( \[background\])?$/;

/** Gemini CLI asks before it edits a build file, even when it accepts other edits. */
const BUILD_FILE =
  /\/(BUILD|WORKSPACE|(GNU)?makefile|CMakeLists\.txt|package(-lock)?\.json|pnpm-lock\.yaml|(yarn|Cargo)\.lock|bun\.lockb|setup\.(py|cfg)|(pyproject|Cargo)\.toml|go\.(mod|sum)|pom\.xml|(Docker|Container)file(\.[^/]*)?)$|\.(bzl|bazel|bzlmod|mk|cmake|gradle(\.kts)?)$/i;

function cleanCall(fields: CallFields): CallFields {
  const { toolCallId, kind, status, title, content, _meta } = fields;
  // A call that a policy forbids has no title.
  const named = { ...fields, name: /^(\w+?)__/.exec(toolCallId)?.[1] };
  const mcp = _meta?.['gemini-cli']?.mcp;
  if (mcp) {
    // The arguments come only as part of the title.
    const given = /^[^(]*\(([^]+)\)$/.exec(title ?? '')?.[1] ?? title;
    const rawInput = fields.rawInput ?? (given ? { arguments: given } : {});
    return { ...named, rawInput, mcp: { server: mcp.server_name, tool: mcp.tool_name } };
  }
  if (kind !== 'execute') return named;
  const texts = content?.map((part) => textOfBlock(part.content));
  // A command that has not ended has its folder and description in the place of output.
  if (status === 'pending' || status === 'in_progress') {
    const [, cwd, description, background] = COMMAND_NOTE.exec(texts?.[0] ?? '') ?? [];
    const rawInput = {
      command: title ?? '',
      ...(cwd && { cwd }),
      ...(description && { description }),
      ...(background && { background: true }),
    };
    return { ...named, content: [], rawInput };
  }
  // Output is padded to the width of a terminal.
  const trimmed = texts?.map((text) => ({ type: 'text', text: text.replace(/(?<! ) +$/gm, '') }));
  return { ...named, content: trimmed?.map((block) => ({ type: 'content', content: block })) };
}

function clean(update: Update, isReplay: boolean): Update | null {
  if (!('isText' in update)) return update;
  const mode = /^\[MODE_UPDATE\] (\w+)$/.exec(update.content)?.[1];
  if (mode) return { sessionUpdate: 'current_mode_update', currentModeId: mode };
  if (update.sessionUpdate !== 'agent_thought_chunk')
    return isReplay && INTERNAL.test(update.content) ? null : update;
  const [, attempt, maxAttempts, cause, seconds] = RETRY.exec(update.content) ?? [];
  if (!cause) return { ...update, content: `${update.content.replace(/^\*\*\*\*\n/, '')}\n\n` };
  return {
    sessionUpdate: 'retry',
    attempt: Number(attempt),
    maxAttempts: Number(maxAttempts),
    delayMs: Number(seconds) * 1000,
    cause,
  };
}

/** Its commands ignore any words beyond these. */
const MAX_WORDS: Readonly<Record<string, number>> = { about: 0, help: 0, init: 0, memory: 1, restore: 1 };

export const geminiCLI = acpAgent(
  {
    clean,
    cleanCall,
    describeCommand: ({ name }) => (name in MAX_WORDS ? { maxWords: MAX_WORDS[name] } : {}),
    // Its requests give paths with their links resolved.
    acceptEdits: { mode: 'autoEdit', runsAs: 'default', stillAsks: BUILD_FILE },
    minimumVersion: '0.39.1',
    dropsImagesBesideResources: true,
    unknownFlag: /Unknown arguments?: .*\b(acp|skip-trust)\b/,
    forbiddenCall: /^(Tool execution for ".*" denied by policy|Access denied: plan path)/,
  },
  {
    profile: {
      kind: AgentKind.parse('gemini'),
      name: 'Gemini CLI',
      commands: {
        install: 'npm install -g @google/gemini-cli',
        update: 'npm install -g @google/gemini-cli@latest',
      },
      compactPrompt: null,
      permissionModes: [
        { id: 'default', label: 'Ask first' },
        { id: 'autoEdit', label: 'Accept edits' },
        { id: 'plan', label: 'Plan only' },
      ],
      capabilities: ['terminal', 'signIn'],
    },
    executableName: 'gemini',
    disturbingVariables: ['GEMINI_CLI'],
    bypassArgument: /^-y$|yolo/,
    // Its terminal UI asks how to sign in.
    signInArguments: [],
    inspect: async (machine) => (await import('./gemini-settings.ts')).inspectGemini(machine, 'chat'),
    inspectForTerminal: async (machine) =>
      (await import('./gemini-settings.ts')).inspectGemini(machine, 'terminal'),
    savedTranscripts: geminiTranscripts,
    launch: () => ({ args: ['--acp', '--approval-mode', 'default'], env: {} }),
    launchTerminal: ({ resume }) => ({ args: [`--resume=${resume}`], env: {} }),
  },
);
