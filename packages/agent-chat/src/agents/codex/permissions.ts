// Parley's modes, on top of the user's own sandbox and approval policy. Each only tightens those.

import { PLAN_MODE } from '../../model/index.ts';
import { isWithin } from '../../tools/paths.ts';
import { forbidsWriting, type Rules, rulesOf, withoutWrites } from './profile-rules.ts';
import type { CallParams, CallResult } from './wire/calls.ts';
import { type ApprovalPolicy, type SandboxPolicy, UnlistedConfig } from './wire/settings.ts';

/**
 * Codex takes a command out of the sandbox when a rule allows it, or when it was accepted and then fails inside,
 * unless the thread denies some path. This profile denies one that does not exist. The entry stays with the thread
 * until it is loaded again, so turns go back to the user's own profile, which their terminal can resume.
 */
export const CONFINING_PROFILE = 'parley-confined';
const UNUSED_PATH = '/.parley-unused';
export const ASK_FIRST_MODE = 'default';
const SANDBOXED_MODE = 'sandboxed';
const PROTECTED_FOLDER = /\/\.(git|codex|agents)(\/|$)/;

/** What a request can be for, in the terms of Codex's granular policy. */
export type RequestKind = 'sandbox_approval' | 'rules' | 'mcp_elicitations';
type TurnSettings = Pick<
  CallParams<'turn/start'>,
  'approvalPolicy' | 'approvalsReviewer' | 'permissions' | 'sandboxPolicy' | 'runtimeWorkspaceRoots'
>;

export class Permissions {
  /** The mode that the user's settings amount to. A project's own settings do not count. */
  readonly defaultMode: string;
  /** The user's sandbox, as Codex has resolved it for the thread. */
  sandbox: SandboxPolicy = { type: 'readOnly' };
  readonly #folder: string;
  readonly #policy: ApprovalPolicy;
  readonly #profile: string | null;
  readonly #sandboxMode: 'read-only' | 'workspace-write';
  readonly #rules: Rules;
  readonly #readOnlyRules: Rules;
  readonly #hasOwnSandbox: boolean;

  constructor({ config, origins }: CallResult<'config/read'>, folder: string) {
    const { default_permissions: profile = null, permissions, projects = {} } = UnlistedConfig.parse(config);
    const hasNoSandbox = (profile ?? `:${config.sandbox_mode}`) === ':danger-full-access';
    const [project = ''] = Object.keys(projects)
      .filter((path) => isWithin(path, folder))
      .toSorted((a, b) => b.length - a.length);
    const usualPolicy = projects[project]?.trust_level === 'untrusted' ? 'untrusted' : 'on-request';
    const policy = config.approval_policy ?? usualPolicy;

    const isTrusted = projects[project]?.trust_level === 'trusted';
    // Codex's own choice. It is loosened only for a user who could have approved the write.
    const unsetSandbox = !isTrusted && !hasNoSandbox && policy === 'never' ? 'read-only' : 'workspace-write';

    this.#folder = folder;
    // Without a sandbox, "never" refuses nothing: it only skips the asking.
    this.#policy = hasNoSandbox && policy === 'never' ? usualPolicy : policy;
    this.#profile = hasNoSandbox ? null : profile;
    this.#sandboxMode =
      (config.sandbox_mode ?? unsetSandbox) === 'read-only' ? 'read-only' : 'workspace-write';
    this.#rules = rulesOf(this.#profile, permissions);
    this.#readOnlyRules = withoutWrites(this.#rules);

    const sources = Object.entries(origins).flatMap(([key, { name }]) =>
      /^(approval_policy|sandbox_mode|default_permissions)\b/.test(key) ? name.type : [],
    );
    this.#hasOwnSandbox =
      !hasNoSandbox && (sources.length > 0 || 'sandbox_workspace_write.network_access' in origins);
    const hasSandbox = isTrusted || Boolean(profile ?? config.sandbox_mode);
    const isChosen = sources.length > 0 && !sources.includes('project') && hasSandbox && !hasNoSandbox;
    if (!this.canAskFirst) this.defaultMode = sources.includes('project') ? PLAN_MODE : SANDBOXED_MODE;
    else this.defaultMode = isChosen && policy !== 'untrusted' ? SANDBOXED_MODE : ASK_FIRST_MODE;
  }

  /** Asking first replaces the user's policy, and so would offer what that refuses without asking. */
  get canAskFirst(): boolean {
    return !this.refuses('sandbox_approval');
  }

  offers(mode: string): boolean {
    return mode !== ASK_FIRST_MODE || this.canAskFirst;
  }

  isConfined(mode: string): boolean {
    return mode !== SANDBOXED_MODE;
  }

  /**
   * A confined thread stays offline even for a command that the user lets out of the sandbox. So where they have set up
   * no sandbox of their own, Ask first has the network, and each request says so.
   */
  opensNetwork(mode: string): boolean {
    return this.isConfined(mode) && mode !== PLAN_MODE && !this.#hasOwnSandbox;
  }

  /** Names the user's sandbox every time, since a resumed thread would otherwise keep its last turn's. */
  opening(mode: string): Omit<CallParams<'thread/resume'>, 'threadId' | 'excludeTurns' | 'cwd' | 'model'> {
    return {
      approvalPolicy: this.isConfined(mode) ? 'untrusted' : this.#policy,
      approvalsReviewer: 'user',
      ...(this.#profile ? { permissions: this.#profile } : { sandbox: this.#sandboxMode }),
      config: {
        [`permissions.${CONFINING_PROFILE}`]: {
          filesystem: { ...this.#readOnlyRules, [UNUSED_PATH]: 'deny' },
        },
      },
    };
  }

  turn(mode: string, extraFolders: readonly string[]): TurnSettings {
    const { sandbox } = this;
    const approvalsReviewer = 'user';
    if (mode === PLAN_MODE)
      return {
        approvalPolicy: 'never',
        approvalsReviewer,
        // The read-only sandbox reads everything, which may be more than the user's profile does.
        ...(this.#readOnlyRules[':root'] === 'read'
          ? { sandboxPolicy: { type: 'readOnly' } }
          : { permissions: CONFINING_PROFILE }),
      };
    return {
      approvalPolicy: this.isConfined(mode) ? 'untrusted' : this.#policy,
      approvalsReviewer,
      ...(this.#profile
        ? { permissions: this.#profile, runtimeWorkspaceRoots: [this.#folder, ...extraFolders] }
        : {
            sandboxPolicy:
              sandbox.type === 'workspaceWrite'
                ? {
                    ...sandbox,
                    networkAccess: this.opensNetwork(mode) || sandbox.networkAccess,
                    writableRoots: [...sandbox.writableRoots, ...extraFolders],
                  }
                : sandbox,
          }),
    };
  }

  /** Whether the user's own policy refuses such a request without asking. Ask first would otherwise offer it. */
  refuses(kind: RequestKind): boolean {
    return typeof this.#policy === 'string' ? this.#policy === 'never' : !this.#policy.granular[kind];
  }

  canWrite(path: string, extraFolders: readonly string[]): boolean {
    const { sandbox } = this;
    return (
      sandbox.type === 'workspaceWrite' &&
      !forbidsWriting(this.#rules, this.#folder, path) &&
      [this.#folder, ...sandbox.writableRoots, ...extraFolders].some(
        (root) => isWithin(root, path) && !PROTECTED_FOLDER.test(path.slice(root.length)),
      )
    );
  }
}
