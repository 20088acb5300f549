import { writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { SessionID } from '@parley/agent-chat';
import { clipboard, nativeTheme } from 'electron';
import type { Payload as RequestPayload } from '../../preload/contract.ts';
import { projectOf, shareFiles } from '../../preload/folders.ts';
import { isAtWork } from '../../preload/needs-user.ts';
import type { Environment } from '../agents/environment.ts';
import type { Chat } from '../chats/chat.ts';
import { fullOutput } from '../files/full-output.ts';
import { listFiles } from '../files/list-files.ts';
import { existingPaths, resolveNamed } from '../files/named-paths.ts';
import { openFile, openLink } from '../files/open.ts';
import { previewEdit } from '../files/preview-edit.ts';
import { expandTilde, realFolder } from '../files/real-folder.ts';
import type { AppWindow } from '../window/app-window.ts';
import { fileMenu, linkMenu, withCopy } from '../window/link-menus.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Handlers } from './serve.ts';

const PROMPTS_REMEMBERED = 200;

export function createHandlers(workspace: Workspace, window: AppWindow): Omit<Handlers, 'revealData'> {
  const { chats, screens, terminals, search, changes, restores, uncommitted, branching, worktrees } =
    workspace;
  const withChat =
    <Payload extends { chatID: SessionID }, Result>(
      act: (chat: Chat, payload: Payload) => Result | Promise<Result>,
    ) =>
    async (payload: Payload): Promise<Result> =>
      act(await chats.get(payload.chatID), payload);

  const inTrustedFolder = <Payload extends { chatID: SessionID }, Result>(
    act: (folder: string, env: Environment, payload: Payload) => Promise<Result>,
  ) =>
    withChat(async (chat, payload: Payload) => {
      chat.checkCanRun();
      return act(chat.log.summary.folder, await workspace.launcher.environment(), payload);
    });

  const openInEditor = async ({ chatID, path, line }: RequestPayload<'openFile'>): Promise<void> =>
    openFile(resolveNamed(workspace.folderOf(chatID), path), line, workspace.settings.editor);
  const showFailure = ({ message }: Error): void => window.push({ type: 'toast', text: message });

  return {
    workspace() {
      // Only a page that has just loaded asks for this.
      workspace.detachAll();
      // Nobody is left to take their output.
      void workspace.shellCommands.stopAll();
      window.pageIsListening();
      return JSON.stringify(workspace.state);
    },
    async pickFolder() {
      const folder = await window.pickFolder();
      if (folder) await workspace.openFolder(folder);
    },
    newChatBeside: withChat(({ log }) => workspace.openFolder(projectOf(log.summary))),
    async chooseAgent({ chatID, kind: agentKind }) {
      await workspace.replaceBlank(chatID, async () => ({ agentKind }));
      await workspace.preferences.set('agentKind', agentKind);
    },
    brief: ({ chatID }) => workspace.brief(chatID, null),
    briefAttachments: ({ chatID }) => workspace.briefAttachments(chatID),
    handOff: async ({ chatID, kind, brief, attachments }) =>
      workspace.reveal(
        await branching.handOff(chatID, kind, [...attachments, { type: 'text', text: brief }]),
      ),
    showChat: ({ chatID }) => workspace.noteShown(chatID),
    changeChat: withChat((chat, { change }) => chat.log.changeSummary(change)),
    async deleteChat({ chatID }) {
      await terminals.endOfChats(chatID);
      await chats.delete(chatID);
    },
    async undoDelete({ chatID }) {
      await chats.undoDelete(chatID);
      await workspace.reveal(chatID);
    },
    trustFolder: ({ chatID }) => workspace.setTrusted(workspace.folderOf(chatID), true),
    distrustFolder: ({ folder }) => workspace.setTrusted(folder, false),
    async saveSettings({ settings }) {
      await workspace.saveSettings(settings);
      nativeTheme.themeSource = workspace.settings.theme;
    },
    savedEnvironment: ({ kind }) => workspace.environments.describe(kind),
    saveEnvironment: ({ kind, text }) => workspace.saveEnvironment(kind, text),
    detectAgents: () => workspace.launcher.detect(),
    installedAgents: () => workspace.launcher.installed(),
    async retryStorage() {
      await chats.saveAll();
    },

    attach: ({ chatID, at }) => chats.attach(chatID, at),
    detach: ({ chatID }) => chats.detach(chatID),
    loadTurns: ({ chatID, ...asked }) => chats.loadTurns(chatID, asked),
    saveView: ({ chatID, view }) => chats.saveView(chatID, view),
    startAgent: withChat((chat) => chat.startAgent()),
    send: withChat((chat, { commandID, input }) => chat.send(commandID, input)),
    interrupt: withChat((chat) => chat.interrupt()),
    approve: withChat((chat, { approvalID, decision }) => chat.approve(approvalID, decision)),
    steer: withChat((chat, { commandID, input }) => chat.steer(commandID, input)),
    stopTask: withChat((chat, { taskID }) => chat.agent.session?.stopTask(taskID)),
    configure: withChat((chat, { options }) => chat.configure(options)),
    dequeue: withChat((chat, { messageID }) => chat.dequeue(messageID)),
    resumeQueue: withChat((chat) => chat.resumeQueue()),
    waiveCostLimit: withChat((chat) => chat.waiveCostLimit()),

    addAttachments: ({ chatID, input }) => chats.addToDraft(chatID, input),
    attachment: ({ id }) => workspace.journal.attachment(id),
    promptHistory({ chatID }) {
      const folder = workspace.folderOf(chatID);
      const ids = chats.summaries.filter((chat) => chat.folder === folder).map(({ id }) => id);
      return workspace.journal.latestPrompts(ids, PROMPTS_REMEMBERED);
    },
    listFiles: inTrustedFolder(listFiles),
    runShellCommand: inTrustedFolder((folder, env, { id, command }) =>
      workspace.shellCommands.run(id, command, folder, env),
    ),
    stopShellCommand: ({ id }) => workspace.shellCommands.stop(id),
    async chooseFolder({ chatID, path }) {
      const chosen = path === null ? await window.pickFolder() : expandTilde(path);
      return chosen ? realFolder(resolve(workspace.folderOf(chatID), chosen)) : null;
    },

    traffic: withChat((chat, { after }) => chat.traffic.since(after)),
    async saveFile({ name, text }) {
      const path = await window.pickFileToSave(basename(name));
      if (path) await writeFile(path, text);
    },
    previewEdit: withChat(({ log }, { approvalID, index }) => {
      const request = log.head.approvals.find(({ id }) => id === approvalID);
      return previewEdit(
        log.summary.folder,
        index === 0 ? request?.detail : request?.moreDetails?.[index - 1],
      );
    }),
    fullOutput: async ({ chatID, toolCallID, isStartEnough }) =>
      fullOutput(await workspace.journal.body(chatID, toolCallID), isStartEnough),
    async pickTranscripts() {
      for (const path of await window.pickTranscripts()) await workspace.openPath(path);
    },
    openPath: ({ path }) => workspace.openPath(path),
    isTranscript: ({ path }) => workspace.library.isTranscript(path),
    async exportChat({ chatID, format }) {
      const name = (chats.summary(chatID)?.title ?? 'Chat')
        .replace(/[/:\\\p{Cc}]|^\./gu, ' ')
        .trim()
        .slice(0, 60)
        .toWellFormed();
      const path = await window.pickFileToSave(`${name}.${format}`);
      if (path) await workspace.export(chatID, format, path);
    },
    copyChat: async ({ chatID }) => clipboard.writeText(await workspace.copiedText(chatID)),
    outline: ({ chatID }) => workspace.journal.outline(chatID),
    // Reading the chat takes longer than any query, and is done while the user begins to type.
    async prepareFind({ chatID }) {
      await search.find({ chatID, query: '', target: { index: 0 } });
    },
    find: (payload) => search.find(payload),
    prepareSearch: () => search.prepare(),
    search({ folder, ...asked }) {
      const chatIDs =
        folder === null
          ? null
          : chats.summaries.flatMap((chat) => (projectOf(chat) === folder ? chat.id : []));
      return search.search({ ...asked, chatIDs });
    },

    async changes({ chatID, scope }) {
      const work = scope.type === 'uncommitted' ? await uncommitted.list(chatID) : null;
      return JSON.stringify(
        work ? { ...work, restores: await changes.restores(chatID) } : await changes.list(chatID, scope),
      );
    },
    fileDiff: async ({ chatID, trees, paths }) =>
      JSON.stringify(await (trees ? changes.hunks(chatID, trees, paths) : uncommitted.hunks(chatID, paths))),
    previewRestore: ({ chatID, target }) => restores.preview(chatID, target),
    restore: ({ chatID, target, choice }) => restores.restore(chatID, target, choice),
    commit: ({ chatID, ...request }) => uncommitted.commit(chatID, request),
    stopFolder: withChat(async ({ log }) => {
      await screens.end(
        ...chats.summaries.flatMap((chat) =>
          shareFiles(log.summary, chat) ? (`agent/${chat.id}` as const) : [],
        ),
      );
      await chats.haltWhere((chat) => isAtWork(chat) && shareFiles(log.summary, chat), null);
    }),
    goBack: ({ chatID, ...asked }) => restores.goBack(chatID, asked),
    fork: async ({ chatID, turnID }) => workspace.reveal(await branching.fork(chatID, turnID)),
    worktreeOffer: ({ chatID }) => worktrees.offer(chatID),
    addWorktree: ({ chatID, branch, copied }) =>
      workspace.replaceBlank(chatID, () => worktrees.add(chatID, branch, copied)),
    removeWorktree: (payload) => worktrees.remove(payload),

    openShell: ({ chatID }) => terminals.openShell(chatID),
    openAsTerminal: ({ chatID, command, mayEndWork }) =>
      terminals.openAsTerminal(chatID, command, mayEndWork),
    openAsChat: ({ chatID, mayEndWork }) => terminals.openAsChat(chatID, mayEndWork),
    signIn: ({ kind, methodID }) => terminals.signIn(kind, methodID),
    attachTerminal: ({ id, columns, rows }) => screens.attach(id, columns, rows),
    detachTerminal: ({ id }) => screens.use(id, (screen) => screen.detach()),
    resizeTerminal: ({ id, columns, rows }) => screens.use(id, (screen) => screen.resize(columns, rows)),
    writeTerminal: ({ id, text }) => screens.use(id, (screen) => screen.write(text)),
    terminalDrawn: ({ id, bytes }) => screens.use(id, (screen) => screen.drawn(bytes)),
    endTerminal: ({ id }) => screens.end(id),

    openLink: ({ url }) => openLink(url),
    openFile: openInEditor,
    existingPaths({ chatID, paths }) {
      const folder = workspace.folderOf(chatID);
      return existingPaths(folder, paths, workspace.isTrusted(folder));
    },
    showLinkMenu({ url, hasSelection }) {
      const items = linkMenu(url, () => void openLink(url).catch(showFailure));
      window.showMenu(withCopy(items, hasSelection));
    },
    showFileMenu({ hasSelection, ...file }) {
      const folder = workspace.folderOf(file.chatID);
      const items = fileMenu(
        resolveNamed(folder, file.path),
        folder,
        () => void openInEditor(file).catch(showFailure),
      );
      window.showMenu(withCopy(items, hasSelection));
    },
  };
}
