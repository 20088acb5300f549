import type { AssistantError } from '../../model/index.ts';
import { toAssistantError } from '../../session/agent-error.ts';
import type { DriverHost } from '../common/driver.ts';
import { errorKindOf } from '../common/errors.ts';
import { AcpError } from './errors.ts';
import type { Quirks } from './quirks.ts';
import type { Updates } from './updates.ts';

/** A failed request that has not ended its turn after this long is being retried. */
const RETRY_PATIENCE_MS = 200;

/** Finds out what an agent does not say over ACP about its failed model requests. */
export class RequestFailures {
  readonly #host: DriverHost;
  readonly #quirks: Quirks;
  readonly #updates: Updates;
  #prompt: Promise<unknown> | null = null;

  constructor(host: DriverHost, quirks: Quirks, updates: Updates) {
    this.#host = host;
    this.#quirks = quirks;
    this.#updates = updates;
  }

  /** Retries are told only until the prompt has its answer. */
  during(prompt: Promise<unknown>): Promise<unknown> {
    this.#prompt = prompt;
    this.#updates.failedRequests = 0;
    return prompt.finally(() => (this.#prompt = null));
  }

  async logged(line: string, sessionID: string): Promise<void> {
    const prompt = this.#prompt;
    if (!prompt || !this.#quirks.isFailedRequest?.(line, sessionID)) return;
    const attempt = ++this.#updates.failedRequests;
    await this.#host.sleep(RETRY_PATIENCE_MS);
    if (this.#prompt === prompt && this.#updates.failedRequests === attempt)
      this.#updates.take({ sessionUpdate: 'retry', attempt, maxAttempts: null, delayMs: null, cause: line });
  }

  async explain(error: unknown, sessionID: string): Promise<AssistantError> {
    const reason = toAssistantError(error);
    if (!(error instanceof AcpError)) return reason;
    const status = await this.#quirks.statusOfFailure?.(this.#host, sessionID).catch(() => null);
    return status ? { ...reason, kind: errorKindOf(status) } : reason;
  }
}
