import type { AttachmentInput } from '@parley/agent-chat';
import { ImageOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { createPortal } from 'react-dom';
import { Dialog } from '../ui/dialog.tsx';
import styles from './attachments.module.css';
import { contentOf, dataURL } from './content.ts';
import { thumbnailOf } from './thumbnails.ts';
import { useLoaded } from './use-loaded.ts';

const wholeImage = async (image: AttachmentInput): Promise<string> =>
  dataURL(image.mimeType, await contentOf(image));

/** Opens the whole image on a click. */
export function Thumbnail({
  image,
  size,
}: {
  image: AttachmentInput;
  size: 'chip' | 'tile' | 'large';
}): ReactNode {
  const { value: url, error } = useLoaded(image, thumbnailOf);
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={styles.thumbnail}
        data-size={size}
        aria-label={`View ${image.name}`}
        title={error ? `${image.name}: ${error}` : (image.path ?? image.name)}
        disabled={!url}
        onClick={() => setIsOpen(true)}
      >
        {url && <img alt={image.name} src={url} />}
        {error && <ImageOff />}
        {error && size !== 'chip' && <small>{image.name}</small>}
      </button>
      {isOpen && createPortal(<Viewer image={image} onClose={() => setIsOpen(false)} />, document.body)}
    </>
  );
}

function Viewer({ image, onClose }: { image: AttachmentInput; onClose: () => void }): ReactNode {
  const { value: url, error } = useLoaded(image, wholeImage);
  return (
    <Dialog title={image.name} onClose={onClose}>
      <div className={styles.viewer}>{url ? <img alt={image.name} src={url} /> : error}</div>
    </Dialog>
  );
}
