import type { AgentKind, SessionID } from '@parley/agent-chat';
import { agentOfKind, type SignInMethod } from '@parley/agent-chat/agents';
import { shellOf } from '../agents/environment.ts';
import type { Launcher } from '../agents/launcher.ts';
import type { Chats } from '../chats/chats.ts';
import type { Library } from '../library/library.ts';
import type { Screens } from '../terminal/screens.ts';

export interface TerminalsDependencies {
  readonly screens: Screens;
  readonly chats: Chats;
  readonly library: Library;
  readonly launcher: Launcher;
  readonly toast: (text: string) => void;
  readonly reveal: (id: SessionID) => Promise<void>;
}

/** What the terminals run: a chat's shell, a chat's agent in its own UI, or an agent's sign-in. */
export class Terminals {
  readonly #dependencies: TerminalsDependencies;
  /** The sessions that each agent's UI has been in, latest last. `/clear` and `/resume` take it out of its chat's. */
  readonly #visited = new Map<SessionID, Set<string>>();

  constructor(dependencies: TerminalsDependencies) {
    this.#dependencies = dependencies;
    dependencies.library.on('idle', () => this.#visited.forEach((_, id) => void this.#noteSession(id)));
  }

  async openShell(chatID: SessionID): Promise<void> {
    const { screens, chats, launcher } = this.#dependencies;
    const chat = await chats.get(chatID);
    chat.checkCanRun();
    await screens.open(`shell/${chatID}`, async () => {
      const env = await launcher.environment();
      return { executable: shellOf(env), args: ['-l'], cwd: chat.log.summary.folder, env };
    });
  }

  /** Resolves to false, having done nothing, if that would end work and the user has not agreed. */
  async openAsTerminal(chatID: SessionID, command: string | null, mayEndWork: boolean): Promise<boolean> {
    const { screens, chats, launcher, library, toast, reveal } = this.#dependencies;
    const chat = await chats.get(chatID);
    chat.checkCanRun();
    const agent = agentOfKind(chat.log.summary.agentKind);
    const { name } = agent.profile;
    const session = chat.log.head.sessionInit;
    if (!agent.launchTerminal) throw new Error(`${name} has no terminal UI that Parley knows of.`);
    // Only an agent's transcripts would tell which session its UI had begun.
    if (!agent.savedTranscripts?.ownSessions && (!session || session.forkFrom))
      throw new Error(`${name} can open this chat as a terminal once you have sent it a message.`);
    if (!mayEndWork && (await chat.agent.holdsWork())) return false;
    await screens.open(
      `agent/${chatID}`,
      async () => {
        await chat.halt(null);
        await library.catchUp(chatID, { isOver: true });
        const {
          head: { sessionInit },
          summary,
        } = chat.log;
        if (sessionInit && (await library.hasLost(agent, sessionInit))) chat.agent.forgetSession();
        const launch = await launcher.terminalUI(summary, chat.log.head, command);
        this.#visited.set(chatID, new Set());
        if (!agent.savedTranscripts?.ownSessions)
          chat.log.record({
            type: 'configuration',
            configuration: { isBehind: true },
            at: Date.now(),
            turnID: null,
          });
        return launch;
      },
      async (failure) => {
        const visited = [...(this.#visited.get(chatID) ?? [])];
        this.#visited.delete(chatID);
        await library.catchUp(chatID, { isOver: true }, visited);
        const last = await library.chatOfSession(visited.at(-1) ?? '');
        if (last && last !== chatID) await reveal(last);
        if (failure !== null) toast(`The agent’s terminal ended unexpectedly. ${failure}`);
      },
    );
    return true;
  }

  async openAsChat(chatID: SessionID, mayEndWork: boolean): Promise<boolean> {
    const { screens, library } = this.#dependencies;
    if (!screens.has(`agent/${chatID}`)) return true;
    await this.#noteSession(chatID);
    const isUnknown = (await this.#dependencies.chats.get(chatID)).log.head.configuration.isBehind;
    let isDrawing = false;
    // With no transcript to tell, a UI that is still drawing is taken to be at work.
    if (isUnknown) await screens.use(`agent/${chatID}`, (screen) => (isDrawing = screen.isDrawing));
    if (!mayEndWork && (isDrawing || (await library.catchUp(chatID, {}, this.#visited.get(chatID)))))
      return false;
    await screens.end(`agent/${chatID}`);
    return true;
  }

  /** Resolves to the methods on offer if the user must choose one first, and otherwise to none. */
  async signIn(kind: AgentKind, methodID: string | null): Promise<readonly SignInMethod[]> {
    const { screens, launcher, chats, toast } = this.#dependencies;
    const outcome = await launcher.signIn(kind, {
      methodID,
      announce: (name) => toast(`Signing in: ${name}`),
    });
    if (outcome.type === 'choose') return outcome.methods;
    if (outcome.type === 'signedIn') {
      await chats.retireAgents();
      toast('Signed in.');
      return [];
    }
    await screens.open(
      `signIn/${kind}`,
      async () => outcome.launch,
      async (failure) => {
        if (failure !== null) toast(`Signing in failed. ${failure}`);
        await chats.retireAgents();
      },
    );
    return [];
  }

  endOfChats(...ids: SessionID[]): Promise<void> {
    return this.#dependencies.screens.end(...ids.flatMap((id) => [`shell/${id}`, `agent/${id}`] as const));
  }

  async #noteSession(chatID: SessionID): Promise<void> {
    const { screens, chats, library } = this.#dependencies;
    let pid: number | undefined;
    await screens.use(`agent/${chatID}`, (screen) => ({ pid } = screen));
    const kind = chats.summary(chatID)?.agentKind;
    const sessionID = kind && pid && (await library.sessionOfProcess(agentOfKind(kind), pid));
    if (!sessionID) return;
    this.#visited.get(chatID)?.delete(sessionID);
    this.#visited.get(chatID)?.add(sessionID);
  }
}
