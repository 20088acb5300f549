import { COMPOSER_ID } from '../composer/focus.ts';
import { pathOf, request } from '../ipc/bridge.ts';
import { reportFailure, tell } from '../ipc/tell.ts';

const TRANSCRIPT = /\.jsonl(\.zst)?$/i;
/** Some agents save a session as one JSON document, but most such files are meant for the agent. */
const MAYBE_TRANSCRIPT = /\.json$/i;

async function openOrPassOn(
  files: readonly File[],
  passOn: (dataTransfer: DataTransfer) => void,
): Promise<void> {
  const paths = files.map(pathOf);
  const answers = await Promise.all(
    paths.map(async (path) => TRANSCRIPT.test(path) || request('isTranscript', { path })),
  );
  if (answers.every(Boolean)) return paths.forEach((path) => tell('openPath', { path }));
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(file);
  passOn(dataTransfer);
}

/** A transcript that is dropped opens as a chat. On the composer it is attached, like any other file. */
export function openDroppedTranscripts(): void {
  let passedOn: DragEvent | undefined;
  addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  addEventListener(
    'drop',
    (event) => {
      const [files, target] = [Array.from(event.dataTransfer?.files ?? []), event.target as Element];
      const mayOpen = files.map(pathOf).every((path) => TRANSCRIPT.test(path) || MAYBE_TRANSCRIPT.test(path));
      if (files.length === 0 || !mayOpen || event === passedOn || target.id === COMPOSER_ID) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      openOrPassOn(files, (dataTransfer) => {
        passedOn = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
        (target.isConnected ? target : document.body).dispatchEvent(passedOn);
      }).catch(reportFailure);
    },
    { capture: true },
  );
}
