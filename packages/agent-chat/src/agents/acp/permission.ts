import type { RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import type { ApprovalDecision, ApprovalRequest, ToolDetail } from '../../model/index.ts';
import { ApprovalID } from '../../model/index.ts';
import type { Output } from '../common/output.ts';
import type { PendingApprovals } from '../common/pending-approvals.ts';
import type { AcpCall, AcpCalls } from './calls.ts';
import { isOrdinaryProjectFile } from './project-files.ts';
import type { Quirks } from './quirks.ts';
import { detailOfCall, editsOf, kindOfCall, nameOfCall, outputOfCall, usualInputOf } from './tool-detail.ts';
import { CallFields } from './wire.ts';

const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

/** How long a request waits for the input of its call. */
const INPUT_PATIENCE_MS = 2000;

interface Grant {
  readonly keys: readonly string[];
  readonly scope: string;
}

/** A move has its other path only among the locations. */
function pathsOf(details: readonly ToolDetail[], { locations = [] }: CallFields): Set<string> {
  return new Set([...details.filter((each) => each.type === 'edit'), ...locations].map(({ path }) => path));
}

function grantFor(details: readonly ToolDetail[], fields: CallFields): Grant | null {
  const [detail] = details;
  const grant = (scope: string, ...keys: unknown[]): Grant => ({
    scope: `${scope}, until the agent restarts`,
    keys: keys.map((key) => JSON.stringify([detail?.type, fields.kind, key])),
  });
  switch (detail?.type) {
    case 'command': {
      // A title may be only a summary, and any other input may change what the command does.
      const { command, description: _words, ...rest } = usualInputOf(fields);
      return command ? grant('this exact command', [command, rest]) : null;
    }
    case 'edit': {
      const paths = pathsOf(details, fields);
      return grant(paths.size > 1 ? 'edits to these files' : 'edits to this file', ...paths);
    }
    case 'mcp':
      return grant(`${detail.tool} from ${detail.server} with any input`, [detail.server, detail.tool]);
    case 'fetch':
      return grant('fetching this exact URL', detail.url);
    default:
      return null;
  }
}

/**
 * Puts requests to the user, and keeps what they always allow. The agent only ever hears "once": ACP does not say
 * how much its own "always" grants, and it can outrank the user's deny rules.
 */
export class Permissions {
  readonly #output: Output;
  readonly #calls: AcpCalls;
  readonly #approvals: PendingApprovals;
  readonly #quirks: Quirks;
  readonly #folder: string;
  readonly #mode: () => string;
  /** A grant holds only in the mode that it was given in. */
  readonly #granted = new Set<string>();

  constructor(
    output: Output,
    calls: AcpCalls,
    approvals: PendingApprovals,
    quirks: Quirks,
    folder: string,
    mode: () => string,
  ) {
    this.#output = output;
    this.#calls = calls;
    this.#approvals = approvals;
    this.#quirks = quirks;
    this.#folder = folder;
    this.#mode = mode;
  }

  async ask({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const fields = CallFields.parse(toolCall);
    const input = this.#quirks.startsBeforeAsking && this.#calls.awaitedInput(fields.toolCallId);
    if (input) await Promise.race([input, this.#output.sleep(INPUT_PATIENCE_MS)]);
    const call = this.#calls.asked(fields);
    if (!call) return CANCELLED;

    // Agents name their options as they like, so each is chosen by its kind.
    const optionOf = (kind: string) => options.find((option) => option.kind === kind);
    const decision = await this.#decide(call, Boolean(optionOf('allow_always') && optionOf('allow_once')));
    const option = decision && optionOf(decision.type === 'deny' ? 'reject_once' : 'allow_once');
    return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED;
  }

  #modeAccepts(edits: readonly ToolDetail[], fields: CallFields): boolean {
    const { acceptEdits } = this.#quirks;
    if (this.#mode() !== acceptEdits?.mode || fields.kind !== 'edit' || edits.length === 0) return false;
    return [...pathsOf(edits, fields)].every(
      (path) => isOrdinaryProjectFile(path, this.#folder) && !acceptEdits.stillAsks.test(path),
    );
  }

  #reasonOf(detail: ToolDetail, fields: CallFields): string | null {
    if (detail.type !== 'command') return outputOfCall(fields).text || null;
    const input = usualInputOf(fields);
    const folder = input.workdir ?? input.cwd ?? input.dir_path;
    return folder && folder !== this.#folder && folder !== '.' ? `It runs in ${folder}.` : null;
  }

  async #decide(call: AcpCall, mayGrant: boolean): Promise<ApprovalDecision | null> {
    const { fields, first } = call;
    const [mode, kind, edits] = [this.#mode(), kindOfCall(fields), editsOf(fields, false)];
    if (kind === 'edit' && mode === this.#quirks.modeWithoutEdits) {
      call.isDenied = true;
      return { type: 'deny', reason: '' };
    }
    const [detail = detailOfCall(fields), ...moreDetails] = edits;
    const grant = mayGrant ? grantFor([detail, ...moreDetails], fields) : null;
    const keys = grant?.keys.map((key) => mode + key) ?? [];
    if (this.#modeAccepts(edits, fields) || (grant && keys.every((key) => this.#granted.has(key)))) {
      await this.#output.beforeTool?.({ id: first.id, name: nameOfCall(fields), kind, detail });
      return this.#calls.began(call) ? { type: 'allow' } : null;
    }

    const { description } = usualInputOf(fields);
    const request: ApprovalRequest = {
      id: ApprovalID.parse(this.#output.newID()),
      toolCallID: first.id,
      toolName: nameOfCall(fields),
      input: edits.length > 0 ? {} : (fields.rawInput ?? {}),
      detail,
      moreDetails,
      reason: edits.length > 0 ? null : this.#reasonOf(detail, fields),
      // An MCP tool's argument of that name is no description of the call.
      ...(description && detail.type !== 'mcp' && { description }),
      alwaysScope: grant?.scope ?? null,
    };
    return new Promise((resolve) =>
      this.#approvals.ask(request, first.turnID, (decision) => {
        call.isDenied = decision?.type === 'deny';
        call.isQueued = !decision || call.isDenied;
        if (decision?.type === 'allowAlways') for (const key of keys) this.#granted.add(key);
        resolve(decision);
      }),
    );
  }
}
