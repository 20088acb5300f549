import type {
  AgentInput,
  ApprovalDecision,
  ApprovalID,
  AssistantError,
  ChatOptions,
} from '../../model/index.ts';
import { AgentSessionID } from '../../model/index.ts';
import { AgentError, toAssistantError } from '../../session/agent-error.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import type { LaunchOptions } from '../agent-definition.ts';
import { checkAttachments, IMAGE_TYPES } from '../common/attachments.ts';
import type { Driver, DriverHost } from '../common/driver.ts';
import { CLIENT_INFO, toSlashCommand } from '../common/offerings.ts';
import { unknownTurns } from '../common/unknown-turns.ts';
import { forkBefore, forkParams } from './fork-point.ts';
import { PROFILE } from './profile.ts';
import { CodexProtocol } from './protocol.ts';
import type { CallParams, CallResult } from './wire/calls.ts';

const COMMANDS = [
  { name: 'compact', description: 'Summarise the conversation to free up context', argumentHint: '' },
  { name: 'review', description: 'Review the uncommitted changes', argumentHint: '[instructions]' },
];

type Skill = CallResult<'skills/list'>['data'][number]['skills'][number];

/** Codex, through its app-server. */
export class CodexDriver implements Driver {
  readonly lines: LineListener;
  readonly #host: DriverHost;
  readonly #launch: LaunchOptions;
  readonly #protocol: CodexProtocol;
  /** Codex takes these with each turn. */
  #options: ChatOptions;
  #thread: CallResult<'thread/resume'> | null = null;
  #models: CallResult<'model/list'>['data'] = [];
  #skills: Skill[] = [];
  /** Codex keeps a turn's effort and its plan mode for the next, so going back has to be said. */
  #hasLeftDefaults = { effort: false, mode: false };

  constructor(host: DriverHost, launch: LaunchOptions) {
    this.#host = host;
    this.#launch = launch;
    this.#options = {
      permissionMode: PROFILE.permissionModes.find(({ id }) => id === launch.permissionMode)?.id,
    };
    this.#protocol = new CodexProtocol(host, launch.folder, () => ({
      agentSessionID: AgentSessionID.parse(this.#protocol.threadID),
      model: this.#model,
      cwd: launch.folder,
      permissionMode: this.#options.permissionMode ?? 'default',
      version: null,
      mcpServers: [],
    }));
    this.lines = this.#protocol.lines;
  }

  async start(): Promise<readonly EventBody[]> {
    const { channel } = this.#protocol;
    // Ending a command is among the experimental calls.
    await channel.call('initialize', { clientInfo: CLIENT_INFO, capabilities: { experimentalApi: true } });
    this.#host.write({ method: 'initialized' });

    // Otherwise a turn would retry for a quarter of a minute before it says so.
    const { account, requiresOpenaiAuth } = await channel.call('account/read', {});
    if (requiresOpenaiAuth && !account)
      throw new AgentError({ kind: 'signedOut', message: `${PROFILE.name} is not signed in.` });

    const [thread, models, skills] = await Promise.all([
      this.#openThread(),
      channel.call('model/list', {}).catch(() => ({ data: [] })),
      channel.call('skills/list', { cwds: [this.#launch.folder] }).catch(() => ({ data: [] })),
    ]);
    [this.#thread, this.#models, this.#protocol.threadID] = [thread, models.data, thread.thread.id];
    this.#skills = skills.data.flatMap((entry) => entry.skills.filter(({ enabled }) => enabled));
    this.#hasLeftDefaults.mode = this.#launch.forkFrom !== null || thread.collaborationMode?.mode === 'plan';
    if (this.#launch.resume && this.#launch.knownPrompts) await this.#catchUp(this.#launch.knownPrompts);

    return [
      {
        type: 'configuration',
        configuration: {
          model: thread.model,
          billing: account?.type === 'chatgpt' ? 'subscription' : 'metered',
        },
      },
      {
        type: 'offerings',
        commands: [...COMMANDS, ...this.#skills].map(toSlashCommand),
        models: this.#models.map(({ model, displayName, supportedReasoningEfforts }) => ({
          id: model,
          label: displayName,
          resolvedModel: model,
          efforts: supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort),
        })),
      },
    ];
  }

  async send(input: readonly AgentInput[]): Promise<void> {
    const parts = this.#partsOf(input);
    const { writer } = this.#protocol;
    if (writer.openID) return this.steer(input);
    const turnID = writer.begin(input);
    this.#startTurn(input, parts).catch(
      (error: unknown) => writer.openID === turnID && this.#protocol.endTurn(toAssistantError(error), null),
    );
  }

  async steer(input: readonly AgentInput[]): Promise<void> {
    const { channel, steering, threadID: threadId } = this.#protocol;
    const [parts, clientUserMessageId] = [this.#partsOf(input), this.#host.newID()];
    steering.set(clientUserMessageId, input);
    const expectedTurnId = await this.#protocol.turnID.promise;
    if (!expectedTurnId) return;
    await channel
      .call('turn/steer', { threadId, input: parts, expectedTurnId, clientUserMessageId })
      .catch((error: unknown) => {
        // If the turn has ended meanwhile, the prompt is back in the queue already.
        if (steering.delete(clientUserMessageId)) throw error;
      });
  }

  /** Codex leaves an interrupted turn's commands running. */
  async interrupt(): Promise<void> {
    const { channel, items, threadID: threadId } = this.#protocol;
    const earlier = items.backgroundIDs;
    const turnId = await this.#protocol.turnID.promise;
    if (!turnId) return;
    const isOwn = (itemID: string): boolean => !earlier.includes(itemID);
    items.markStopped(isOwn);
    await channel.call('turn/interrupt', { threadId, turnId });
    await (earlier.length > 0
      ? this.#endCommands(isOwn)
      : channel.call('thread/backgroundTerminals/clean', { threadId }));
  }

  async stopTask(id: string): Promise<void> {
    this.#protocol.items.markStopped((itemID) => itemID === id);
    await this.#endCommands((itemID) => itemID === id);
  }

  decide(id: ApprovalID, decision: ApprovalDecision): void {
    this.#protocol.approvals.decide(id, decision);
  }

  async configure(options: ChatOptions): Promise<void> {
    this.#options = { ...this.#options, ...options };
  }

  closed(reason: AssistantError): void {
    this.#protocol.dropSteering();
    this.#protocol.turnID.resolve(null);
    this.#protocol.channel.replies.close(reason);
  }

  get #model(): string {
    return this.#options.modelChoice || (this.#thread?.model ?? '');
  }

  /** Left to itself, Codex runs commands unasked, in a sandbox where writes fail. */
  get #approvals(): Pick<CallParams<'turn/start'>, 'approvalPolicy' | 'approvalsReviewer'> {
    return {
      approvalPolicy: this.#options.permissionMode === 'sandboxed' ? 'on-request' : 'untrusted',
      approvalsReviewer: 'user',
    };
  }

  async #openThread(): Promise<CallResult<'thread/resume'>> {
    const { channel } = this.#protocol;
    const { folder: cwd, model, resume, forkFrom, forkAt } = this.#launch;
    const opening = { ...this.#approvals, cwd, model, sandbox: 'workspace-write' } as const;
    const threadId = forkFrom ?? resume;
    if (!threadId) return channel.call('thread/start', opening);
    const reopening = { ...opening, threadId, excludeTurns: true };
    return (forkFrom ? this.#fork(reopening, forkAt) : channel.call('thread/resume', reopening)).catch(
      (error: unknown) => {
        const { message } = toAssistantError(error);
        throw /no rollout found|not found|invalid (thread|session) id/i.test(message)
          ? new AgentError({ kind: 'sessionMissing', message })
          : error;
      },
    );
  }

  async #fork(
    thread: CallParams<'thread/resume'>,
    forkAt: string | null,
  ): Promise<CallResult<'thread/fork'>> {
    const fork = (at: string | null): Promise<CallResult<'thread/fork'>> =>
      this.#protocol.channel.call('thread/fork', { ...thread, ...forkParams(at) });
    try {
      return await fork(forkAt);
    } catch (error) {
      if (!/in.progress turn/.test(toAssistantError(error).message)) throw error;
      // A turn that crashed stays in progress for good, and Codex will not end a fork with one by name.
      const turns = await this.#turnsOf(thread.threadId);
      const index = turns.findIndex(({ id }) => id === forkAt);
      if (index === -1) throw error;
      const next = turns[index + 1];
      return fork(next ? forkBefore(next.id) : null);
    }
  }

  async #turnsOf(threadId: string): Promise<CallResult<'thread/turns/list'>['data']> {
    const turns: CallResult<'thread/turns/list'>['data'] = [];
    for (let cursor: string | null | undefined = null; cursor !== undefined;) {
      const page: CallResult<'thread/turns/list'> = await this.#protocol.channel.call('thread/turns/list', {
        threadId,
        cursor,
        sortDirection: 'asc',
        itemsView: 'full',
      });
      turns.push(...page.data);
      cursor = page.nextCursor;
    }
    return turns;
  }

  async #catchUp(knownPrompts: readonly string[]): Promise<void> {
    const turns = (await this.#turnsOf(this.#protocol.threadID)).filter(
      ({ items }) => items[0]?.type === 'userMessage',
    );
    // A skill is called with a dollar sign where the chat has a slash.
    const known = knownPrompts.map((prompt) => prompt.replace(/^\//, ''));
    const promptOf = ({ items: [first] }: (typeof turns)[number]): string =>
      first?.type === 'userMessage' ? first.content.map(({ text }) => text).join('\n') : '';
    for (const turn of unknownTurns(turns, promptOf, known)) this.#protocol.replay(turn);
  }

  #partsOf(input: readonly AgentInput[]): CallParams<'turn/start'>['input'] {
    checkAttachments(input, PROFILE.name, IMAGE_TYPES);
    const skill = this.#skills.find(({ name }) => name === commandOf(input).name);
    const parts = input.map((part) =>
      part.type === 'text'
        ? {
            type: 'text' as const,
            text: skill && part === input.at(-1) ? part.text.replace('/', '$') : part.text,
          }
        : { type: 'image' as const, url: `data:${part.mimeType};base64,${part.data}` },
    );
    return skill ? [...parts, { type: 'skill', name: skill.name, path: skill.path }] : parts;
  }

  async #startTurn(input: readonly AgentInput[], parts: CallParams<'turn/start'>['input']): Promise<unknown> {
    const { channel, threadID: threadId } = this.#protocol;
    const { name, argument } = commandOf(input);
    this.#protocol.isCompactionAsked = name === 'compact';
    if (name === 'compact') return channel.call('thread/compact/start', { threadId });
    if (name === 'review')
      return channel.call('review/start', {
        threadId,
        target: argument ? { type: 'custom', instructions: argument } : { type: 'uncommittedChanges' },
      });

    const { permissionMode, effort: chosenEffort, extraFolders = [] } = this.#options;
    const [model, isPlan, left] = [this.#model, permissionMode === 'plan', this.#hasLeftDefaults];
    left.mode ||= isPlan;
    left.effort ||= Boolean(chosenEffort);
    const usualEffort =
      this.#thread?.reasoningEffort ??
      (left.effort ? this.#models.find((each) => each.model === model)?.defaultReasoningEffort : null);
    const effort = chosenEffort || (usualEffort ?? null);
    // The user's own settings for the sandbox hold.
    const sandbox = this.#thread?.sandbox ?? { type: 'workspaceWrite', writableRoots: [] };
    return channel.call('turn/start', {
      ...this.#approvals,
      threadId,
      input: parts,
      model,
      effort,
      sandboxPolicy: isPlan
        ? { type: 'readOnly' }
        : { ...sandbox, writableRoots: [...sandbox.writableRoots, ...extraFolders] },
      collaborationMode: left.mode
        ? { mode: isPlan ? 'plan' : 'default', settings: { model, reasoning_effort: effort } }
        : null,
    });
  }

  async #endCommands(isWanted: (itemID: string) => boolean): Promise<void> {
    const { channel, threadID: threadId } = this.#protocol;
    const { data } = await channel.call('thread/backgroundTerminals/list', { threadId });
    await Promise.all(
      data
        .filter(({ itemId }) => isWanted(itemId))
        .map(({ processId }) =>
          channel.call('thread/backgroundTerminals/terminate', { threadId, processId }),
        ),
    );
  }
}

function commandOf(input: readonly AgentInput[]): { name?: string; argument?: string } {
  const last = input.at(-1);
  const [, name, argument] = (last?.type === 'text' && /^\/(\S+)\s*([^]*)$/.exec(last.text.trim())) || [];
  return { name, argument };
}
