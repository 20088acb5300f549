import { Folder, X } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Thumbnail } from '../attachments/image.tsx';
import { describeInput, InputIcon, isImage } from '../attachments/label.tsx';
import { useChat, useChatState } from '../chat/context.ts';
import { IconButton } from '../ui/button.tsx';
import { baseName } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import styles from './composer.module.css';
import { removeFolder } from './extra-folders.ts';

const PREVIEW_CHARACTERS = 1000;

export const Chips = memo(function Chips(): ReactNode {
  const chat = useChat();
  const attachments = useChatState((state) => state.attachments);
  const folders = useChatState(({ configuration }) => configuration.extraFolders) ?? [];
  return (
    <>
      {folders.length > 0 && (
        <ul className={styles.chips} aria-label="Extra folders">
          {folders.map((folder) => (
            <li key={folder} className={styles.chip} title={`The agent may also use ${folder}`}>
              <Folder />
              <span className={layout.truncated}>{baseName(folder)}</span>
              <IconButton
                icon={X}
                label={`Remove ${baseName(folder)}`}
                onClick={() => removeFolder(chat, folder)}
              />
            </li>
          ))}
        </ul>
      )}
      {attachments.length > 0 && (
        <ul className={styles.chips} aria-label="Attachments">
          {attachments.map((input, index) => (
            <li
              key={index}
              className={styles.chip}
              title={input.type === 'text' ? input.text.slice(0, PREVIEW_CHARACTERS) : input.path}
            >
              {isImage(input) ? <Thumbnail image={input} size="chip" /> : <InputIcon part={input} />}
              <span className={layout.truncated}>{describeInput(input)}</span>
              <IconButton
                icon={X}
                label="Remove attachment"
                onClick={() =>
                  chat.dispatch({ type: 'attachmentsChanged', attachments: attachments.toSpliced(index, 1) })
                }
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
});
