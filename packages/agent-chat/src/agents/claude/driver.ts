import { z } from 'zod';
import type {
  AgentInput,
  ApprovalDecision,
  ApprovalID,
  AssistantError,
  ChatOptions,
} from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import type { TerminalExit } from '../../session/terminal-session.ts';
import type { Driver, DriverHost } from '../common/driver.ts';
import { initializationEvents } from './initialization.ts';
import { PROFILE } from './profile.ts';
import { promptLine } from './prompt.ts';
import { ClaudeProtocol } from './protocol.ts';
import { TOOL_HOOKS } from './tool-hook.ts';

const ContextUsage = z.object({ maxTokens: z.number() });

/** Claude Code, speaking stream-json. */
export class ClaudeDriver implements Driver {
  readonly lines: LineListener;
  readonly #host: DriverHost;
  readonly #protocol: ClaudeProtocol;

  constructor(host: DriverHost) {
    this.#host = host;
    this.#protocol = new ClaudeProtocol({
      ...host,
      emit: (event, turnID) => {
        const isNewModel =
          event.type === 'sessionInit' && event.info.model !== host.head().configuration.model;
        host.emit(event, turnID);
        if (isNewModel) void this.#reportContextLimit();
      },
    });
    this.lines = this.#protocol.lines;
  }

  async start(): Promise<readonly EventBody[]> {
    const options = this.#host.beforeTool ? { hooks: TOOL_HOOKS } : {};
    return initializationEvents(await this.#protocol.control.request('initialize', options));
  }

  async send(input: readonly AgentInput[]): Promise<void> {
    const id = this.#host.newID();
    this.#host.write(promptLine(id, input));
    this.#protocol.turns.promptSent(id, input);
  }

  /** The CLI itself reads a prompt that comes mid-turn after its next tool result. */
  steer(input: readonly AgentInput[]): Promise<void> {
    return this.send(input);
  }

  async stopTask(id: string): Promise<void> {
    await this.#protocol.control.request('stop_task', { task_id: id });
  }

  async interrupt(): Promise<void> {
    // `cancel_queued` also catches a prompt that the CLI has not taken up yet.
    await this.#protocol.control.request('interrupt', { cancel_queued: true });
  }

  decide(id: ApprovalID, decision: ApprovalDecision): void {
    this.#protocol.approvals.decide(id, decision);
  }

  async configure({ permissionMode, modelChoice, effort, extraFolders }: ChatOptions): Promise<void> {
    const { control } = this.#protocol;
    if (permissionMode) await control.request('set_permission_mode', { mode: permissionMode });
    if (modelChoice) await control.request('set_model', { model: modelChoice });
    if (effort !== undefined)
      await control.request('apply_flag_settings', { settings: { effortLevel: effort || null } });
    if (extraFolders)
      await control.request('apply_flag_settings', {
        settings: { permissions: { additionalDirectories: extraFolders } },
      });
  }

  closed(reason: AssistantError): void {
    this.#protocol.turns.dropWaitingPrompts();
    this.#protocol.tasks.stopAll();
    this.#protocol.control.close(reason);
  }

  explainExit({ stderrTail }: TerminalExit): AssistantError | undefined {
    const option =
      /unknown option '(--(?:thinking-display|forward-subagent-text|include-partial-messages|input-format))'/.exec(
        stderrTail,
      )?.[1];
    return option
      ? { kind: 'tooOld', message: `This version of ${PROFILE.name} does not know ${option}.` }
      : undefined;
  }

  /** The limit that counts is the CLI's own, which can be well below the model's. */
  async #reportContextLimit(): Promise<void> {
    // Without `summary` the CLI makes dozens of API calls to count tokens.
    const response = await this.#protocol.control
      .request('get_context_usage', { detail: 'summary' })
      .catch(() => null);
    const contextLimit = ContextUsage.safeParse(response).data?.maxTokens;
    if (contextLimit) this.#host.emit({ type: 'configuration', configuration: { contextLimit } }, null);
  }
}
