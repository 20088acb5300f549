import {
  AgentSessionID,
  type AgentStreamEvent,
  ApprovalID,
  type ApprovalRequest,
  MessageID,
  type SessionResult,
  ToolCallID,
  TurnID,
} from '../model/index.ts';
import type { EventOf } from '../session/event-body.ts';

type EventType = AgentStreamEvent['type'];

const messageID = MessageID.parse('reply');
const toolCallID = ToolCallID.parse('call');
const turnID = TurnID.parse('turn');
const usage = { inputTokens: 1, outputTokens: 2, cacheReadTokens: 3, cacheWriteTokens: 4 };
const block = { messageID, index: 0 };
const detail = { type: 'command', command: 'ls', leavesSandbox: false } as const;

export const SAMPLE_REQUEST: ApprovalRequest = {
  id: ApprovalID.parse('request'),
  toolCallID,
  toolName: 'Bash',
  input: { command: 'ls' },
  detail,
  reason: null,
  alwaysScope: null,
};

export const SAMPLE_RESULT: SessionResult = {
  outcome: 'completed',
  error: null,
  totalCostUSD: 0.25,
  turnCostUSD: 0.25,
  usage,
  agentMessageID: 'last',
};

/** The compiler demands one of every event. They all concern one turn, message and tool call. */
const SAMPLES: { readonly [Type in EventType]: Omit<EventOf<Type>, 'type' | 'at' | 'turnID'> } = {
  agentStarted: {},
  sessionInit: {
    info: {
      agentSessionID: AgentSessionID.parse('own'),
      model: 'model',
      cwd: '/project',
      permissionMode: 'default',
      version: '1.0.0',
      mcpServers: [],
    },
  },
  configuration: { configuration: { permissionMode: 'plan' } },
  terminated: { error: null },
  turnStarted: { parentID: null, origin: 'user' },
  userMessage: { id: MessageID.parse('prompt'), input: [{ type: 'text', text: 'Hello' }] },
  sessionEnd: { result: SAMPLE_RESULT },
  messageStarted: { id: messageID, role: 'assistant', model: 'model', parentToolUseID: null },
  textDelta: { ...block, text: 'word ' },
  thinkingStarted: block,
  thinkingDelta: { ...block, text: 'hmm ' },
  thinkingEnded: { ...block, durationMs: 1200 },
  citation: { ...block, citation: { title: 'A page', url: 'https://example.com', citedText: 'quote' } },
  blockReplaced: { ...block, text: 'other' },
  blocksAbandoned: { messageID, fromIndex: 0 },
  messageCompleted: { id: messageID, stopReason: 'endTurn', usage, error: null },
  toolCallStarted: { ...block, id: toolCallID, name: 'Bash', kind: 'execute' },
  toolCallInputReady: { id: toolCallID, input: { command: 'ls' }, detail },
  toolCallBegan: { id: toolCallID },
  toolCallProgress: { id: toolCallID, progress: 'Halfway', isBackground: true },
  toolCallCompleted: { id: toolCallID, output: { text: 'file' } },
  toolCallFailed: { id: toolCallID, error: { kind: 'error', output: { text: 'no' }, exitCode: 2 } },
  approvalRequested: { request: SAMPLE_REQUEST },
  approvalResolved: { id: SAMPLE_REQUEST.id, toolCallID, outcome: 'allowed' },
  backgroundTasks: { tasks: [{ id: 'task', description: 'Build', toolCallID, turnID }] },
  plan: { entries: [{ id: '1', text: 'Test', status: 'pending' }] },
  planEntryChanged: { id: '1', text: null, status: 'completed' },
  sessionLost: {},
  compactSummary: { text: 'So far' },
  checkpoint: { changedFiles: 2 },
  folderChanged: { path: '/worktree' },
  rewound: { toTurnID: turnID },
  apiRetry: { retry: { attempt: 1, maxAttempts: 10, retryAt: 500, reason: 'overloaded', httpStatus: 529 } },
  rateLimitStatus: { info: { status: 'warning', window: '5-hour', resetsAt: 9000, utilization: 0.9 } },
  contextUsage: { usedTokens: 4000 },
  activity: { activity: 'compacting' },
  offerings: {
    commands: [
      { name: 'compact', aliases: [], description: 'Compact', argumentHint: '', isTerminalOnly: false },
    ],
    models: [{ id: 'fast', label: 'Fast', resolvedModel: 'model', efforts: ['low'] }],
  },
  toolCallInputProgress: { id: toolCallID, path: '/project/a.ts', lineCount: 12 },
  toolCallOutput: { id: toolCallID, text: 'tick\n' },
  compactBoundary: { boundary: { trigger: 'auto', tokensBefore: 4000, tokensAfter: 900 } },
  messageQueued: { message: { id: 'queued', isSteering: false, input: [{ type: 'text', text: 'Next' }] } },
  messageDequeued: { id: 'queued' },
  promptUnread: { id: 'unread', input: [{ type: 'text', text: 'Next' }] },
  queuePaused: { isPaused: true },
  notice: { notice: { level: 'info', text: 'Note' } },
  unknownEvent: { raw: '{"type":"new"}', reason: 'unknown' },
};

export const EVENT_TYPES = Object.keys(SAMPLES) as EventType[];

export function sample<Type extends EventType>(
  type: Type,
  overrides: Partial<EventOf<Type>> = {},
): EventOf<Type> {
  return { type, at: 0, turnID, ...SAMPLES[type], ...overrides } as unknown as EventOf<Type>;
}

/** `count` finished turns of a prompt and a reply each, with ids made from `name`. */
export function sampleTurns(count: number, name = 'old'): AgentStreamEvent[] {
  return Array.from({ length: count }, (_, number) => {
    const turn = { turnID: TurnID.parse(`${name}-${number}`) };
    const id = MessageID.parse(`${name}-${number}-reply`);
    return [
      sample('turnStarted', turn),
      sample('userMessage', { ...turn, id: MessageID.parse(`${name}-${number}-prompt`) }),
      sample('messageStarted', { ...turn, id }),
      sample('textDelta', { ...turn, messageID: id, text: `Reply ${number}` }),
      sample('sessionEnd', turn),
    ];
  }).flat();
}
