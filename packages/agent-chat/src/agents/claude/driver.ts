import { z } from 'zod';
import type {
  AgentInput,
  ApprovalDecision,
  ApprovalID,
  AssistantError,
  ChatOptions,
  JSONValue,
} from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import type { TerminalExit } from '../../session/terminal-session.ts';
import type { LaunchOptions } from '../agent-definition.ts';
import type { Driver, DriverHost } from '../common/driver.ts';
import { accountOf } from './account.ts';
import { Findings } from './inspect.ts';
import { isOfferedMode, PRE_APPROVED_ONLY, PROFILE } from './profile.ts';
import { escapeSentence, promptLine } from './prompt.ts';
import { ClaudeProtocol } from './protocol.ts';
import { defaultMode, defaultModel } from './settings.ts';
import { TOOL_HOOKS } from './tool-hook.ts';

const ModelSet = z.object({ model: z.string() });
const ContextUsage = z.object({ maxTokens: z.number() });

/** Claude Code, speaking stream-json. */
export class ClaudeDriver implements Driver {
  readonly lines: LineListener;
  readonly #host: DriverHost;
  readonly #protocol: ClaudeProtocol;
  readonly #options: LaunchOptions;
  readonly #findings: Findings;
  #defaultModel = 'default';
  #measuredModel: string | null = null;

  constructor(host: DriverHost, options: LaunchOptions) {
    this.#host = host;
    this.#options = options;
    this.#findings = Findings.parse(options.findings);
    this.#protocol = new ClaudeProtocol({
      ...host,
      emit: (event, turnID) => {
        host.emit(event, turnID);
        if (event.type === 'sessionInit') void this.#reportContextLimit(event.info.model);
      },
    });
    this.lines = this.#protocol.lines;
  }

  async start(): Promise<readonly EventBody[]> {
    const { control, offerings, schedule, settings: watch } = this.#protocol;
    const initialized = await this.#initialize();
    const settings = await watch.start(this.#findings);
    const { model: choice, permissionMode: chosenMode, resume, forkFrom } = this.#options;
    const ownMode = defaultMode(settings, this.#findings);
    const permissionMode = chosenMode === null ? ownMode : isOfferedMode(chosenMode) ? chosenMode : 'default';
    if (chosenMode === null && ownMode !== 'default')
      await control.request('set_permission_mode', { mode: ownMode });

    const { model, effort } = settings.applied;
    this.#defaultModel = defaultModel(settings, this.#findings);
    const isChosen = choice !== null && choice !== 'default';
    await this.#keepModelInPlan(isChosen ? choice : this.#defaultModel, model);
    const ownModel = { name: this.#defaultModel, id: isChosen || resume || forkFrom ? undefined : model };
    const rareModes = [ownMode, permissionMode].includes(PRE_APPROVED_ONLY.id) ? [PRE_APPROVED_ONLY] : [];
    schedule.listed(initialized);
    const configuration = {
      ...accountOf(initialized),
      ...(model && { model }),
      defaultEffort: effort ?? '',
      permissionMode,
      permissionModes: [...PROFILE.permissionModes, ...rareModes],
      settingsProblems: watch.problems,
      scheduledWork: schedule.work,
    };
    return [{ type: 'configuration', configuration }, offerings.initialized(initialized, ownModel)];
  }

  async send(input: readonly AgentInput[]): Promise<void> {
    this.#protocol.settings.turnWillStart();
    return this.steer(input);
  }

  /** The CLI itself reads a prompt that comes mid-turn after its next tool result. */
  async steer(input: readonly AgentInput[]): Promise<void> {
    const id = this.#host.newID();
    this.#host.write(promptLine(id, escapeSentence(input, this.#protocol.offerings.commands)));
    this.#protocol.turns.promptSent(id, input);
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
    if (modelChoice) {
      const model = modelChoice === 'default' ? this.#defaultModel : modelChoice;
      const response = await control.request('set_model', { model });
      await this.#keepModelInPlan(model, ModelSet.safeParse(response).data?.model);
    }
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
    this.#protocol.schedule.clear();
    this.#protocol.control.close(reason);
  }

  explainExit({ stderrTail }: TerminalExit): AssistantError | undefined {
    const option =
      /unknown option '(--(?:thinking-display|forward-subagent-text|include-hook-events|include-partial-messages|input-format))'/.exec(
        stderrTail,
      )?.[1];
    return option
      ? { kind: 'tooOld', message: `This version of ${PROFILE.name} does not know ${option}.` }
      : undefined;
  }

  /** Resolves to the CLI's answer, which lists what it offers. */
  async #initialize(): Promise<JSONValue> {
    const { control, tools } = this.#protocol;
    const { isKeyRefused } = this.#findings;
    tools.areHooked = true;
    const response = await control.request('initialize', { hooks: TOOL_HOOKS });
    // A `--settings` of ours would replace the user's, but these are merged with it.
    const settings = {
      // Else Plan only runs any command that auto mode's check passes.
      useAutoModeDuringPlan: false,
      // A settings file can hold the key too.
      ...(isKeyRefused && { env: { ANTHROPIC_API_KEY: '' } }),
    };
    await control.request('apply_flag_settings', { settings });
    return isKeyRefused ? control.request('initialize') : response;
  }

  /** Under its alias, Haiku gives way to Sonnet in plan mode, and nothing says so. Under its id it does not. */
  async #keepModelInPlan(name: string, id: string | undefined): Promise<void> {
    if (name === 'haiku' && id)
      await this.#protocol.control.request('apply_flag_settings', { settings: { model: id } });
  }

  /** The limit that counts is the CLI's own, which can be well below the model's. */
  async #reportContextLimit(model: string): Promise<void> {
    if (model === this.#measuredModel) return;
    this.#measuredModel = model;
    // Without `summary` the CLI makes dozens of API calls to count tokens.
    const response = await this.#protocol.control
      .request('get_context_usage', { detail: 'summary' })
      .catch(() => null);
    const contextLimit = ContextUsage.safeParse(response).data?.maxTokens;
    if (contextLimit) this.#host.emit({ type: 'configuration', configuration: { contextLimit } }, null);
  }
}
