import type { SessionID } from '@parley/agent-chat';
import type { Chat } from './chat.ts';

export const EVICT_AFTER_MS = 5 * 60_000;

/**
 * The chats in memory. One that has long been idle is held only weakly, so work that still has it
 * gets the same object, and no chat ever has two writers.
 */
export class LoadedChats {
  readonly #held = new Map<SessionID, { chat: Promise<Chat>; timer: NodeJS.Timeout }>();
  readonly #evicted = new Map<SessionID, WeakRef<Chat>>();
  readonly #collected = new FinalizationRegistry<SessionID>((id) => {
    if (!this.#evicted.get(id)?.deref()) this.#evicted.delete(id);
  });
  readonly #isInUse: (chat: Chat) => boolean;

  constructor(isInUse: (chat: Chat) => boolean) {
    this.#isInUse = isInUse;
  }

  /** Counts as a use. Undefined if the chat must be loaded. */
  use(id: SessionID): Promise<Chat> | undefined {
    const held = this.#held.get(id);
    held?.timer.refresh();
    const evicted = this.#evicted.get(id)?.deref();
    return held?.chat ?? (evicted && this.add(id, Promise.resolve(evicted)));
  }

  add(id: SessionID, loading: Promise<Chat>): Promise<Chat> {
    this.delete(id);
    const timer = setTimeout(() => void this.#evictIfIdle(id), EVICT_AFTER_MS).unref();
    this.#held.set(id, { chat: loading, timer });
    loading.catch(() => this.delete(id));
    return loading;
  }

  delete(id: SessionID): void {
    clearTimeout(this.#held.get(id)?.timer);
    this.#held.delete(id);
    this.#evicted.delete(id);
  }

  async all(): Promise<Chat[]> {
    const evicted = [...this.#evicted.values()].flatMap((chat) => chat.deref() ?? []);
    const held = await Promise.allSettled([...this.#held.values()].map(({ chat }) => chat));
    return [...evicted, ...held.flatMap((chat) => (chat.status === 'fulfilled' ? chat.value : []))];
  }

  async #evictIfIdle(id: SessionID): Promise<void> {
    const held = this.#held.get(id);
    const chat = await held?.chat.catch(() => null);
    if (!chat || held !== this.#held.get(id)) return;
    if (this.#isInUse(chat)) return void held?.timer.refresh();
    this.delete(id);
    chat.traffic.clear();
    this.#evicted.set(id, new WeakRef(chat));
    this.#collected.register(chat, id);
  }
}
