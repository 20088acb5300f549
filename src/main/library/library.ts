import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { ChatHead, SessionInitInfo } from '@parley/agent-chat';
import type { SessionID } from '@parley/agent-chat';
import { toAssistantError } from '@parley/agent-chat';
import { agentOfKind, AGENTS, type AgentDefinition, type SavedTranscripts } from '@parley/agent-chat/agents';
import type { Progress } from '../../preload/contract.ts';
import type { Environment } from '../agents/environment.ts';
import type { AgentRun } from '../agents/launcher.ts';
import type { ChatLog } from '../chats/chat-log.ts';
import type { Chats } from '../chats/chats.ts';
import { describeFile, type ListedFile, stampOfDatabase } from '../files/describe-file.ts';
import type { Journal } from '../journal/journal.ts';
import type { Use } from '../workers/on-demand-worker.ts';
import { WorkQueue } from '../workers/work-queue.ts';
import type { Cut, SessionFile } from './fork-source.ts';
import { Importer, type ImportOptions } from './importer.ts';
import type { LibraryService } from './library-service.ts';
import type { TranscriptFile } from './recognize.ts';
import type { StoredSession } from './session-database.ts';
import { TranscriptFolder } from './transcript-folder.ts';

/** An agent writes a row in several pieces, and several rows together. */
const SETTLE_MS = 150;
/** Subagents' files are not watched, and silence ends a turn, so an unfinished transcript is looked at this often. */
const POLL_MS = 5000;
/** Following a few files is not worth a progress bar. */
const MIN_SHOWN_FILES = 5;

type SessionFilter = (sessionID: string | null) => boolean;

export interface LibraryDependencies {
  readonly chats: Chats;
  readonly journal: Journal;
  readonly use: Use<LibraryService>;
  readonly environmentOf: (agent: AgentDefinition) => Promise<Environment>;
  readonly shownChatID: () => SessionID | null;
}

interface Waiting extends ListedFile {
  /** Its path, and which session it is where a file holds many. */
  readonly key: string;
  readonly agent: AgentDefinition;
  /** Null until it has been read, for a file whose name does not tell. */
  sessionID: string | null;
  isBegun: boolean;
}

/** Keeps the chats up to date with the transcripts that agents save for themselves. It never writes those. */
export class Library extends EventEmitter<{
  progress: [Progress | null];
  idle: [];
  failed: [error: unknown];
}> {
  readonly #dependencies: LibraryDependencies;
  readonly #folders = new Map<AgentDefinition, TranscriptFolder>();
  /** Newest first. */
  #waiting: Waiting[] = [];
  readonly #unfinished = new Map<string, Waiting>();
  /** Of the files whose names do not tell. */
  readonly #sessionIDs = new Map<string, string>();
  readonly #databases = new Map<string, { stamp: string; sessions: StoredSession[] }>();
  readonly #touched = new Map<string | null, AgentDefinition>();
  #opening: Promise<{ importer: Importer; stamps: Map<string, string> }> | null = null;
  readonly #work = new WorkQueue();

  #pollTimer: NodeJS.Timeout | undefined;
  #doneCount = 0;
  #state: 'idle' | 'reading' | 'closed' = 'idle';

  constructor(dependencies: LibraryDependencies) {
    super();
    this.#dependencies = dependencies;
  }

  /** Looks for what has changed, and reads it in the background. */
  scan(): void {
    const listAll = async (): Promise<void> => {
      // One agent's trouble, such as an environment that cannot be decrypted, must not hold up the others.
      for (const agent of AGENTS)
        await this.#list([agent]).catch((error: unknown) => this.emit('failed', error));
    };
    void this.#work.run(listAll).then(() => this.#drain());
  }

  /** Notes that Parley's own process is about to write a session, or has begun to. */
  async claim(sessionID: string, chatID: SessionID): Promise<void> {
    const { sessions } = (await this.#open()).importer;
    const known = sessions.get(sessionID);
    if (known?.chatID === chatID && known.isOwn) return;
    sessions.set(sessionID, { chatID, isOwn: true });
    await this.#dependencies.journal.claimSession(sessionID, chatID);
  }

  async chatOfSession(sessionID: string): Promise<SessionID | undefined> {
    const source = (await this.#open()).importer.sessions.get(sessionID);
    return source && this.#dependencies.chats.summary(source.chatID)?.id;
  }

  /** The session that an agent's process is in now, if the agent tells. */
  async sessionOfProcess(agent: AgentDefinition, pid: number): Promise<string | undefined> {
    const [note, folder] = [agent.savedTranscripts?.ownSessions?.processNote, this.#folders.get(agent)];
    if (!note || !folder) return undefined;
    return readFile(join(folder.root, note.path(pid)), 'utf8')
      .then((text) => note.sessionIn(JSON.parse(text)))
      .catch(() => undefined);
  }

  /** Whether the agent has deleted a session. Only a folder that can be read tells. */
  async hasLost(agent: AgentDefinition, info: SessionInitInfo): Promise<boolean> {
    if (!agent.savedTranscripts?.ownSessions) return false;
    const canTell = info.forkFrom?.startsWith('/') || existsSync(this.#folders.get(agent)?.root ?? '');
    return canTell && !(await this.#fileOf(agent, info));
  }

  /** Null if the session lacks that turn, and undefined if its file is not found. */
  async forkPoint(
    agent: AgentDefinition,
    info: SessionInitInfo,
    cut: Cut,
  ): Promise<string | null | undefined> {
    const file = await this.#fileOf(agent, info);
    return file && this.#dependencies.use((service) => service.forkPoint(file, cut));
  }

  /** A session that has been compacted since the place of a fork is forked from a copy of what it was, which goes with the run. */
  async withForkSource(
    { head, summary }: ChatLog,
    runsFolder: string,
    prepare: (head: ChatHead) => Promise<AgentRun>,
  ): Promise<AgentRun> {
    const [info, forkFrom] = [head.sessionInit, join(runsFolder, `${randomUUID()}.jsonl`)];
    const forkAt = info?.forkAt;
    const file = forkAt && (await this.#fileOf(agentOfKind(summary.agentKind), info));
    if (!file) return prepare(head);
    const remove = (): Promise<void> => rm(forkFrom, { force: true }).catch(() => {});
    try {
      const isCopied = await this.#dependencies.use((service) =>
        service.copyUncompacted(file, forkAt, forkFrom),
      );
      const run = await prepare(isCopied ? { ...head, sessionInit: { ...info, forkFrom } } : head);
      void run.terminal.exit.then(remove);
      return run;
    } catch (error) {
      await remove();
      throw error;
    }
  }

  /** Reads all that a chat's transcripts, and those of `others`, hold. Resolves to whether they leave something running. */
  async catchUp(chatID: SessionID, options: ImportOptions, others: Iterable<string> = []): Promise<boolean> {
    const { sessions } = (await this.#open()).importer;
    const own = new Set(others);
    const kind = this.#dependencies.chats.summary(chatID)?.agentKind;
    const agents = AGENTS.filter(({ profile }) => profile.kind === kind);
    for (const [id, source] of sessions) if (source.chatID === chatID) own.add(id);
    if (own.size === 0) return false;
    const isOwn = ({ sessionID }: Waiting): boolean => own.has(sessionID ?? '');
    return this.#work.run(async () => {
      await this.#list(agents, (sessionID) => own.has(sessionID ?? ''));
      this.#enqueue([...this.#unfinished.values()].filter(isOwn));
      for (let file; (file = this.#waiting.findLast(isOwn));) await this.#readSlice(file, options);
      return [...this.#unfinished.values()].some(isOwn);
    });
  }

  async isTranscript(path: string): Promise<boolean> {
    return Boolean((await describeFile(path)) && (await this.#recognize(path).catch(() => null)));
  }

  /** Imports a file that the user chose, wherever it is. */
  async openFile(path: string): Promise<SessionID> {
    const { importer } = await this.#open();
    const name = basename(path);
    const file = await this.#recognize(path);
    const { original } = file;
    if (original && this.#dependencies.chats.summary(original.id)?.updatedAt === original.updatedAt)
      return original.id;
    const known = (): Promise<SessionID | undefined> => this.chatOfSession(file.sessionID);
    const isFollowed = [...this.#folders.values()].some((folder) => folder.has(path));
    const options = { isWanted: true, isOver: !isFollowed };
    for (let hasMore = file.format === 'session' || !(await known()); hasMore;) {
      const outcome = await this.#work.run(() => importer.readSlice(file, options));
      hasMore = outcome.type === 'read' && outcome.hasMore;
    }
    const chatID = await known();
    if (!chatID) throw new Error(`${name} holds no conversation.`);
    return chatID;
  }

  async close(): Promise<void> {
    this.#state = 'closed';
    for (const folder of this.#folders.values()) folder.close();
    // A slice that is being stored is not cut off from the chat that was made for it.
    await this.#work.settled;
  }

  async #recognize(path: string): Promise<TranscriptFile> {
    const file = await this.#dependencies
      .use((service) => service.recognize(path))
      .catch((error: unknown) => {
        throw new Error(`${basename(path)} cannot be opened. ${toAssistantError(error).message}`, {
          cause: error,
        });
      });
    if (!file) throw new Error(await this.#dependencies.use((service) => service.whyNoTranscript(path)));
    const agent = agentOfKind(file.agentKind);
    return { ...file, root: agent.savedTranscripts && (await this.#rootOf(agent, agent.savedTranscripts)) };
  }

  #open(): Promise<{ importer: Importer; stamps: Map<string, string> }> {
    const { journal, chats, use } = this.#dependencies;
    return (this.#opening ??= journal
      .sources()
      .then(({ sessions, stamps }) => ({ importer: new Importer(chats, sessions, use), stamps })));
  }

  async #list(agents: readonly AgentDefinition[], isWanted?: SessionFilter): Promise<void> {
    for (const agent of this.#state === 'closed' ? [] : agents) {
      const saved = agent.savedTranscripts;
      if (saved) await this.#note(agent, await this.#transcriptsOf(agent, saved), isWanted);
    }
  }

  async #rootOf(agent: AgentDefinition, saved: SavedTranscripts): Promise<string> {
    return resolve(saved.folder(await this.#dependencies.environmentOf(agent), homedir()));
  }

  async #transcriptsOf(agent: AgentDefinition, saved: SavedTranscripts): Promise<string[]> {
    const root = await this.#rootOf(agent, saved);
    let folder = this.#folders.get(agent);
    if (folder?.root !== root) {
      folder?.close();
      folder = new TranscriptFolder(root, saved, (path) => this.#touch(path, agent));
      this.#folders.set(agent, folder);
    }
    return folder.list();
  }

  async #fileOf(
    agent: AgentDefinition,
    { agentSessionID, forkFrom }: SessionInitInfo,
  ): Promise<SessionFile | undefined> {
    const saved = agent.savedTranscripts;
    if (!saved?.ownSessions) return undefined;
    const path = forkFrom?.startsWith('/')
      ? forkFrom
      : (await this.#transcriptsOf(agent, saved)).find(
          (each) => saved.ownSessions?.sessionOfFile(basename(each)) === agentSessionID,
        );
    return path && existsSync(path) ? { agentKind: agent.profile.kind, path } : undefined;
  }

  #touch(path: string | null, agent: AgentDefinition): void {
    const isDue = this.#touched.size > 0;
    this.#touched.set(path, agent);
    if (isDue) return;
    setTimeout(() => {
      const touched = [...this.#touched];

      this.#touched.clear();
      if (touched.some(([each]) => each === null)) return this.scan();
      void Promise.all(touched.map(([each, own]) => this.#note(own, [each ?? '']))).then(() => this.#drain());
    }, SETTLE_MS).unref();
  }

  async #note(
    agent: AgentDefinition,
    paths: readonly string[],
    isWanted: SessionFilter = () => true,
  ): Promise<void> {
    const [{ stamps }, ...found] = await Promise.all([
      this.#open(),
      ...paths.map((path) =>
        agent.savedTranscripts?.database
          ? this.#inDatabase(agent, path)
          : this.#inFile(agent, path, isWanted),
      ),
    ]);
    this.#enqueue(
      found.flat().filter(({ key, stamp, sessionID }) => isWanted(sessionID) && stamps.get(key) !== stamp),
    );
  }

  async #inFile(agent: AgentDefinition, path: string, isWanted: SessionFilter): Promise<Waiting[]> {
    const { ownSessions, revision } = agent.savedTranscripts ?? {};
    const sessionID = ownSessions?.sessionOfFile(basename(path)) ?? this.#sessionIDs.get(path) ?? null;
    const file = isWanted(sessionID) && (await describeFile(path));
    if (!file) return [];
    const stamp = revision ? `${file.stamp}/${revision}` : file.stamp;
    return [{ ...file, stamp, key: path, agent, sessionID, isBegun: false }];
  }

  async #inDatabase(agent: AgentDefinition, path: string): Promise<Waiting[]> {
    const { stamp } = stampOfDatabase(path);
    let known = this.#databases.get(path);
    if (known?.stamp !== stamp) {
      const sessions = await this.#dependencies
        .use(async (service) => (stamp ? service.sessionsIn(agent.profile.kind, path) : []))
        .catch((error: unknown) => this.#report(path, error));
      this.#databases.set(path, (known = { stamp, sessions: sessions ?? [] }));
    }
    return known.sessions.map(({ id, ...session }) => ({
      ...session,
      path,
      key: `${path}#${id}`,
      agent,
      sessionID: id,
      isBegun: false,
    }));
  }

  #report(path: string, error: unknown): undefined {
    if (existsSync(path))
      this.emit('failed', new Error(`${path} could not be imported. ${toAssistantError(error).message}`));
  }

  #enqueue(files: readonly Waiting[]): void {
    const byKey = new Map([...this.#waiting, ...files].map((file) => [file.key, file]));
    this.#waiting = [...byKey.values()].sort((a, b) => b.changedAt - a.changedAt);
  }

  async #drain(): Promise<void> {
    if (this.#state !== 'idle') return;
    this.#state = 'reading';
    const { sessions } = (await this.#open()).importer;
    while (this.#waiting.length > 0 && this.#state === 'reading') {
      const total = this.#doneCount + this.#waiting.length;
      if (total >= MIN_SHOWN_FILES) this.emit('progress', { done: this.#doneCount, total });
      await this.#work.run(async () => {
        // The chat in sight, then a slice of each so that all are listed, then the rest.
        const shownID = this.#dependencies.shownChatID();
        const file =
          this.#waiting.find(
            ({ sessionID }) => shownID && sessions.get(sessionID ?? '')?.chatID === shownID,
          ) ??
          this.#waiting.find(({ isBegun }) => !isBegun) ??
          this.#waiting[0];
        if (file) await this.#readSlice(file, {});
      });
    }
    if (this.#state !== 'reading') return;
    [this.#state, this.#doneCount] = ['idle', 0];
    this.emit('progress', null);
    this.emit('idle');
    clearTimeout(this.#pollTimer);
    if (this.#unfinished.size > 0) this.#pollTimer = setTimeout(() => this.#poll(), POLL_MS).unref();
  }

  #poll(): void {
    this.#enqueue([...this.#unfinished.values()]);
    void this.#drain();
  }

  /** Empty for a file that is not to become a chat. */
  async #sessionIn(path: string): Promise<string> {
    const file = await this.#dependencies.use((service) => service.recognize(path));
    const { sessions } = (await this.#open()).importer;
    if (!file || (file.isUnlisted && !sessions.has(file.sessionID))) return '';
    this.#sessionIDs.set(path, file.sessionID);
    return file.sessionID;
  }

  /** Never rejects. A file that fails is reported, and tried again when it is next listed. */
  async #readSlice(file: Waiting, options: ImportOptions): Promise<void> {
    const { importer, stamps } = await this.#open();
    const { key, path, stamp, agent } = file;
    try {
      const sessionID = (file.sessionID ??= await this.#sessionIn(path));
      const place = { path, root: this.#folders.get(agent)?.root, isInDatabase: key !== path };
      const outcome = sessionID
        ? await importer.readSlice(
            { ...place, sessionID, format: 'session', agentKind: agent.profile.kind },
            options,
          )
        : ({ type: 'skipped' } as const);
      file.isBegun = true;
      if (outcome.type === 'read' && outcome.hasMore) return;
      // A session that is known to be in use is listed again when its agent ends.
      const isPolled =
        outcome.type === 'read'
          ? outcome.isUnfinished
          : outcome.type === 'inUse' && !importer.sessions.has(sessionID);
      this.#unfinished.delete(key);
      if (isPolled) this.#unfinished.set(key, file);
      else if (outcome.type !== 'inUse') {
        await this.#dependencies.journal.stampFile(key, stamp);
        stamps.set(key, stamp);
      }
    } catch (error) {
      this.#unfinished.delete(key);
      this.#report(path, error);
    }
    this.#waiting = this.#waiting.filter((other) => other !== file);
    this.#doneCount++;
  }
}
