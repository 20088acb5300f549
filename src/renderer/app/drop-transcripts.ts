import { COMPOSER_ID } from '../composer/focus.ts';
import { pathOf } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';

/** A .jsonl file that is dropped opens as a chat. On the composer it is attached, like any other file. */
export function openDroppedTranscripts(): void {
  addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  addEventListener(
    'drop',
    (event) => {
      const files = Array.from(event.dataTransfer?.files ?? []);
      const paths = files
        .filter(({ name }) => /\.jsonl$/i.test(name))
        .map(pathOf)
        .filter(Boolean);
      if (paths.length === 0 || paths.length < files.length || (event.target as Element).id === COMPOSER_ID)
        return;
      event.preventDefault();
      event.stopImmediatePropagation();
      for (const path of paths) tell('openPath', { path });
    },
    { capture: true },
  );
}
