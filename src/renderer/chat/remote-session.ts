import {
  type AgentChatSession,
  type AgentChatStatus,
  AgentError,
  type AgentInput,
  type AgentKind,
  type ApprovalDecision,
  type ApprovalRequest,
  type ChatOptions,
  type DialogueSessionFactory,
  EventQueue,
  type SessionID,
} from '@parley/agent-chat';
import type { ChatUpdate, PageRequest, Payload, Snapshot, StoredPage } from '../../preload/contract.ts';
import { onPush, parse, request } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';

/** The window's end of a chat, which takes the stored history that comes before the live events. */
export interface HistoryReceiver {
  status(): AgentChatStatus;
  attached(snapshot: Snapshot, at: Payload<'attach'>['at']): void;
  loaded(asked: PageRequest, page: StoredPage): void;
  /** Hears of each batch. Returning false asks for a fresh snapshot in its place. */
  accepts(characters: number): boolean;
}

/** An `AgentChatSession` whose agent, and whose life, are main's. */
class RemoteSession implements AgentChatSession {
  readonly id: SessionID;
  readonly kind: AgentKind;
  readonly transcript = new EventQueue();

  readonly #receiver: HistoryReceiver;
  readonly #stopListening: () => void;
  /** Null while a snapshot is awaited, which will include any batch that comes first. */
  #lastSeq: number | null = null;
  #isDetached = false;

  constructor(id: SessionID, receiver: HistoryReceiver, kind: AgentKind) {
    this.id = id;
    this.kind = kind;
    this.#receiver = receiver;
    this.#stopListening = onPush((push) => {
      if (push.type === 'chatUpdate' && push.chatID === id) this.#received(push.update);
    });
  }

  get status(): AgentChatStatus {
    return this.#receiver.status();
  }

  /** Attaches. Main starts the agent when it is needed. */
  start(): Promise<void> {
    return request('attach', { chatID: this.id, at: 'position' });
  }

  send(...input: AgentInput[]): Promise<void> {
    return this.#prompt('send', input);
  }

  interrupt(): Promise<void> {
    return request('interrupt', { chatID: this.id });
  }

  approve({ id }: ApprovalRequest, decision: ApprovalDecision): Promise<void> {
    return request('approve', { chatID: this.id, approvalID: id, decision });
  }

  steer(...input: AgentInput[]): Promise<void> {
    return this.#prompt('steer', input);
  }

  stopTask(taskID: string): Promise<void> {
    return request('stopTask', { chatID: this.id, taskID });
  }

  configure(options: ChatOptions): Promise<void> {
    return request('configure', { chatID: this.id, options });
  }

  /** Detaches. The agent works on. */
  terminate(): Promise<void> {
    this.#isDetached = true;
    this.#stopListening();
    this.transcript.close();
    return request('detach', { chatID: this.id });
  }

  /** Rejecting returns the prompt to the draft, so it is taken out of main's queue only if there is still a draft to return it to. */
  async #prompt(how: 'send' | 'steer', input: AgentInput[]): Promise<void> {
    const [chatID, commandID] = [this.id, crypto.randomUUID()];
    const error = await request(how, { chatID, commandID, input });
    if (error && !this.#isDetached && (await request('dequeue', { chatID, messageID: commandID })))
      throw new AgentError(error);
  }

  #received(update: ChatUpdate): void {
    if (update.type === 'attached') {
      this.#lastSeq = update.snapshot.seq;
      return this.#receiver.attached(update.snapshot, update.at);
    }
    if (this.#lastSeq === null) return;
    if (update.type === 'page') return this.#receiver.loaded(update.asked, update.page);

    if (
      update.firstSeq !== this.#lastSeq + 1 ||
      update.events === null ||
      !this.#receiver.accepts(update.events.length)
    ) {
      this.#lastSeq = null;
      return tell('attach', { chatID: this.id, at: 'position' });
    }
    this.#lastSeq = update.lastSeq;
    for (const event of parse(update.events)) this.transcript.push(event);
  }
}

export const remoteSessionFactory: DialogueSessionFactory<HistoryReceiver> = (id, receiver, kind) =>
  new RemoteSession(id, receiver, kind);
