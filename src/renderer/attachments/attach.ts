import {
  type AgentInput,
  bytesOf,
  passedLimit,
  pathInput,
  type SessionID,
  type TextInput,
  toAssistantError,
} from '@parley/agent-chat';
import type { OpenChat } from '../chat/open-chat.ts';
import { useShownChat } from '../chat/shown-chat.ts';
import { pathOf, request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { nameSome } from '../ui/format.ts';
import { showToast } from '../ui/toasts.tsx';

const MEDIA_TYPES = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/;
/** Small parts are stored together, since each addition writes the draft's whole list. */
const BATCH_BYTES = 2 * 1024 * 1024;

export interface GivenFile {
  readonly file: File;
  readonly isFolder: boolean;
}

/** The last addition that each chat has under way. It resolves to whether it and those before it succeeded. */
const additions = new Map<SessionID, Promise<boolean>>();

function inTurn({ id }: OpenChat, add: () => Promise<void>): void {
  const earlier = additions.get(id);
  async function run(): Promise<boolean> {
    const isEarlierAttached = earlier ? await earlier : true;
    try {
      await add();
      return isEarlierAttached;
    } catch (error) {
      reportFailure(error);
      return false;
    }
  }
  const addition: Promise<boolean> = run().finally(() => {
    if (additions.get(id) === addition) additions.delete(id);
  });
  additions.set(id, addition);
}

/** A message sent right after a paste or a drop takes it along, or stays in the draft if it could not be attached. */
export function afterAttaching(chat: OpenChat, act: () => void): void {
  const addition = additions.get(chat.id);
  if (!addition) return act();
  void addition.then(
    (isAttached) => isAttached && useShownChat.getState().chat === chat && afterAttaching(chat, act),
  );
}

/** Main stores the parts, in the chat's draft, before they are shown. The chat need not be in sight. */
async function addToDraft(chatID: SessionID, input: AgentInput[]): Promise<void> {
  if (input.length === 0) return;
  const shownBefore = useShownChat.getState().chat;
  const added = await request('addAttachments', { chatID, input }).catch((error: unknown) => {
    // Text may exist nowhere else, so it waits in the draft as typed words do.
    if (shownBefore?.id === chatID && input.every(({ type }) => type === 'text')) return input;
    throw error;
  });
  const { chat } = useShownChat.getState();
  if (chat?.id !== chatID || !chat.view.getState().isAttached) return;
  const { attachments } = chat.store.getState();
  // A chat that was opened meanwhile may have come with them.
  if (chat !== shownBefore && JSON.stringify(attachments.slice(-added.length)) === JSON.stringify(added))
    return;
  chat.dispatch({ type: 'attachmentsChanged', attachments: [...attachments, ...added] });
}

export const attachText = (chat: OpenChat, part: TextInput): void =>
  inTurn(chat, () => addToDraft(chat.id, [part]));

export function attachPaste(chat: OpenChat, text: string): void {
  const part = { type: 'text', text } as const;
  inTurn(chat, async () => {
    const limit = passedLimit(bytesOf([part]), chat.store.getState().attachments);
    if (limit) throw new Error(`The text is over ${limit}.`);
    await addToDraft(chat.id, [part]);
  });
}

/** Every file and folder goes by its path. An image or a PDF also goes whole, within the limits. */
export function attachFiles(chat: OpenChat, files: readonly GivenFile[]): void {
  inTurn(chat, async () => {
    const draft = [...chat.store.getState().attachments];
    const leftOut: { name: string; limit: string }[] = [];
    const failures: string[] = [];
    let batch: AgentInput[] = [];
    for (const { file, isFolder } of files) {
      const path = pathOf(file);
      const isMedia = !isFolder && file.size > 0 && MEDIA_TYPES.test(file.type);
      const limit = (isMedia || !path) && passedLimit(file.size, [...draft, ...batch]);
      if (limit && path) leftOut.push({ name: file.name, limit });
      try {
        if (path && (!isMedia || limit)) batch.push(pathInput(path, isFolder));
        else if (limit) throw new Error(`${file.name} is over ${limit}.`);
        else batch.push(await (isMedia ? mediaOf(file, path) : textOf(file)));
      } catch (error) {
        if (path) batch.push(pathInput(path));
        failures.push(toAssistantError(error).message);
      }
      if (bytesOf(batch) < BATCH_BYTES) continue;
      await addToDraft(chat.id, batch);
      draft.push(...batch);
      batch = [];
    }
    await addToDraft(chat.id, batch);
    for (const [limit, over] of Map.groupBy(leftOut, (each) => each.limit))
      showToast({
        text: `Over ${limit}, so attached by path only: ${nameSome(over.map(({ name }) => name))}.`,
      });
    if (failures.length > 0) throw new Error(failures.join(' '));
  });
}

async function mediaOf(file: File, path: string): Promise<AgentInput> {
  const bytes = await file.bytes().catch(() => Promise.reject(new Error(`${file.name} cannot be read.`)));
  return {
    type: 'attachment',
    name: file.name,
    mimeType: file.type,
    data: bytes.toBase64(),
    ...(path && { path }),
  };
}

/** For a file that is not on disk, such as one dragged out of a web page. */
async function textOf(file: File): Promise<AgentInput> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await file.bytes());
    return { type: 'text', text: `${file.name}:\n${text}` };
  } catch {
    throw new Error(`${file.name} cannot be attached: it is not on disk, so it has no path. Save it first.`);
  }
}
