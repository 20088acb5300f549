import { z } from 'zod';
import { AgentSessionID } from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import { RecentIDs } from '../../session/recent-ids.ts';
import { declinedNotice, jsonLineListener } from '../common/json-lines.ts';
import { PendingApprovals } from '../common/pending-approvals.ts';
import { askUser, PermissionRequest } from './approvals.ts';
import { compactSummaryIn } from './compact-summary.ts';
import { ControlChannel } from './control-channel.ts';
import type { Output } from '../common/output.ts';
import { droppedMediaNotice, Notices } from './notices.ts';
import { Offerings } from './offerings.ts';
import { PlanGuard } from './plan-guard.ts';
import { Schedule } from './schedule.ts';
import { SettingsWatch } from './settings-watch.ts';
import { Replies } from './replies.ts';
import { Tasks } from './tasks.ts';
import { holdTool } from './tool-hook.ts';
import { ToolCalls } from './tools/tool-calls.ts';
import { Turns } from './turns.ts';
import { toRateLimit, toRetry, toStartupErrorKind } from './vocabulary.ts';
import { HookCall } from './wire/hook.ts';
import { Line, type LineOf } from './wire/line.ts';
import type { SystemLine, SystemLineOf } from './wire/system-line.ts';

/** Deltas are remembered apart: there are so many that they would soon push out the rest, and holding many is slow. */
const REMEMBERED_DELTAS = 5000;
const REMEMBERED_LINES = 50_000;

/** Compiled on first use, to keep that out of the launch. */
let compiledLine: typeof Line | undefined;

/** Turns the CLI's lines into events. Synchronous, and with no I/O of its own. */
export class ClaudeProtocol {
  readonly lines: LineListener;
  readonly turns: Turns;
  readonly control: ControlChannel;
  readonly approvals: PendingApprovals;
  readonly tasks: Tasks;
  readonly tools: ToolCalls;
  readonly offerings: Offerings;
  readonly schedule: Schedule;
  readonly settings: SettingsWatch;
  readonly planGuard: PlanGuard;

  readonly #output: Output;
  readonly #replies: Replies;
  readonly #notices = new Notices((notice) => this.turns.notice(notice));
  readonly #seen = new RecentIDs(REMEMBERED_LINES);
  readonly #seenDeltas = new RecentIDs(REMEMBERED_DELTAS);

  constructor(output: Output) {
    this.#output = output;
    this.tools = new ToolCalls(output);
    this.turns = new Turns(output);
    this.control = new ControlChannel(output);
    this.approvals = new PendingApprovals(output);
    this.tasks = new Tasks(output, this.tools, this.control);
    this.offerings = new Offerings(output);
    this.schedule = new Schedule(output, this.control);
    this.settings = new SettingsWatch(output, this.control);
    this.planGuard = new PlanGuard(this.control, this.settings);
    this.#replies = new Replies(output, this.turns, this.tools);
    this.lines = jsonLineListener(output, this.turns, (json) => this.#parse(json));
  }

  #parse(json: unknown): boolean {
    const line = (compiledLine ??= z.compile(Line)).safeParse(json).data;
    const id = line?.type === 'control_request' ? line.request_id : line?.uuid;
    const isDelta = line?.type === 'stream_event' && line.event.type === 'content_block_delta';
    if (id !== undefined && (isDelta ? this.#seenDeltas : this.#seen).isRepeat(id)) return true;
    return line !== undefined && this.#handle(line);
  }

  /** Returns false for a line that makes no sense here, or holds something that cannot be shown. */
  #handle(line: Line): boolean {
    switch (line.type) {
      case 'stream_event':
        return this.#replies.streamEvent(line);
      case 'assistant':
        return this.#snapshot(line);
      case 'user':
        this.#notices.hookFeedback(line);
        return this.#toolResults(line);
      case 'system':
        this.#system(line);
        return true;
      case 'result':
        this.#result(line);
        return true;
      case 'command_lifecycle':
        this.turns.promptChanged(line);
        return true;
      case 'conversation_reset':
        this.turns.notice({
          level: 'info',
          text: 'Context cleared. The agent no longer knows the messages above.',
        });
        this.#emit({ type: 'contextUsage', usedTokens: 0 });
        this.#emit({ type: 'plan', entries: [] });
        return true;
      case 'rate_limit_event':
        this.#emit({ type: 'rateLimitStatus', info: toRateLimit(line) });
        return true;
      case 'control_request':
        this.#request(line);
        return true;
      case 'control_cancel_request':
        this.approvals.decide(line.request_id, null);
        return true;
      case 'control_response':
        this.control.received(line);
        return true;
      case 'tool_progress':
        this.tasks.retried(line);
        return true;
      default: // See `IGNORED_TYPES`.
        return true;
    }
  }

  #snapshot(line: LineOf<'assistant'>): boolean {
    this.#notices.replied();
    if (line.local_command_outcome?.kind === 'unavailable_headless') {
      const text = 'That command works only in the agent’s terminal UI.';
      this.turns.notice({ level: 'info', text, offersTerminal: true });
    } else if (line.api_error === 'media_removed')
      this.turns.notice(droppedMediaNotice(line.api_error_params?.media));
    else this.#replies.snapshot(line);
    return line.message.content.every(({ type }) => type !== 'other');
  }

  #request({ request_id: id, request }: LineOf<'control_request'>): void {
    const hook = HookCall.safeParse(request).data;
    if (hook)
      return void holdTool(hook.input, this.#output, this).then((answer) => this.control.respond(id, answer));
    const permission = PermissionRequest.safeParse(request).data;
    if (permission) return askUser(id, permission, this);
    this.control.decline(id, `Parley does not support ${request.subtype}.`);
    this.turns.notice(declinedNotice(request.subtype));
  }

  /** Text in a `user` line is an echo or the CLI's own, never news from the user. */
  #toolResults(line: LineOf<'user'>): boolean {
    const { content } = line.message;
    const summary = line.parent_tool_use_id ? null : compactSummaryIn(content);
    if (summary) this.#emit(summary);
    let isUnderstood = true;
    for (const block of typeof content === 'string' ? [] : content) {
      if (block.type !== 'tool_result') continue;
      const call = this.tools.find(block.tool_use_id);
      isUnderstood &&= call !== undefined;
      if (!call) continue;
      if (!call.isBackground) this.#replies.finish(block.tool_use_id);
      // A call that has ended needs no answer, whoever ended it.
      this.approvals.withdraw(({ toolCallID }) => toolCallID === call.id);
      if (!block.is_error)
        this.schedule.toolSucceeded(call.name, call.request?.input ?? null, line.tool_use_result);
      this.tools.result(call, block, line);
    }
    return isUnderstood;
  }

  #result(line: LineOf<'result'>): void {
    if (line.startup_failure_reason) {
      const kind = toStartupErrorKind(line.startup_failure_reason);
      return this.control.close({ kind, message: line.errors?.join('\n') ?? line.startup_failure_reason });
    }
    this.#replies.finish(null);
    this.turns.result(line);
    void this.schedule.turnEnded();
  }

  #system(line: SystemLine): void {
    switch (line.subtype) {
      case 'init':
        return this.#init(line);
      case 'status':
        return this.#status(line);
      case 'api_retry':
        return this.#emit({ type: 'apiRetry', retry: toRetry(line, this.#output.now()) });
      case 'compact_boundary': {
        const { trigger, pre_tokens, post_tokens } = line.compact_metadata;
        const boundary = { trigger, tokensBefore: pre_tokens ?? null, tokensAfter: post_tokens ?? null };
        return this.#output.emit({ type: 'compactBoundary', boundary }, this.turns.ensureOpen());
      }
      case 'task_started':
        return this.tasks.started(line);
      case 'task_progress':
        return this.tasks.progressed(line);
      case 'task_notification':
        if (line.tool_use_id) this.#replies.finish(line.tool_use_id);
        return this.tasks.ended(line);
      case 'background_tasks_changed':
        return this.tasks.listed(line);
      case 'commands_changed':
        return this.offerings.commandsChanged(line);
      default:
        this.#notices.system(line);
    }
  }

  /** The CLI repeats this for every turn, including those that it begins by itself. */
  #init({
    session_id,
    model,
    cwd,
    permissionMode,
    claude_code_version,
    mcp_servers,
    plugin_errors,
  }: SystemLineOf<'init'>): void {
    this.planGuard.chatMode = permissionMode;
    const agentSessionID = AgentSessionID.parse(session_id);
    const info = {
      agentSessionID,
      model,
      cwd,
      permissionMode,
      version: claude_code_version ?? null,
      mcpServers: mcp_servers,
    };
    this.#output.emit({ type: 'sessionInit', info }, this.turns.ensureOpen());
    for (const { plugin, message } of plugin_errors)
      if (!this.#seen.isRepeat(`${plugin}: ${message}`))
        this.turns.notice({
          level: 'warning',
          text: `The plugin ${plugin} did not load properly: ${message}`,
        });
  }

  #status({ status, permissionMode, compact_result, compact_error }: SystemLineOf<'status'>): void {
    if (permissionMode) {
      this.planGuard.chatMode = permissionMode;
      this.#emit({ type: 'configuration', configuration: { permissionMode } });
    }
    if (status === 'compacting') this.#emit({ type: 'activity', activity: 'compacting' });
    if (status === 'requesting' || compact_result) this.#emit({ type: 'activity', activity: 'waiting' });
    if (compact_result === 'failed')
      this.turns.notice({ level: 'warning', text: `Compaction failed. ${compact_error ?? ''}`.trim() });
  }

  #emit(event: EventBody): void {
    this.#output.emit(event, this.turns.openID);
  }
}
