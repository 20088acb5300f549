import type { AttachmentInput } from '@parley/agent-chat';
import { contentOf, dataURL } from './content.ts';

/** Twice the most that the transcript draws, for a sharp display. */
const MAX_SIZE = { width: 800, height: 400 };
const MAX_KEPT = 200;

const kept = new Map<string, Promise<string>>();
/** One at a time, since a photo takes some 50 MB while it is decoded. */
let last: Promise<unknown> = Promise.resolve();

async function draw(image: AttachmentInput): Promise<string> {
  const whole = await createImageBitmap(new Blob([await contentOf(image)]));
  const scale = Math.min(1, MAX_SIZE.width / whole.width, MAX_SIZE.height / whole.height);
  const canvas = new OffscreenCanvas(Math.ceil(whole.width * scale), Math.ceil(whole.height * scale));
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (context) context.imageSmoothingQuality = 'high';
  context?.drawImage(whole, 0, 0, canvas.width, canvas.height);
  whole.close();
  const small = await canvas.convertToBlob({ type: 'image/webp' });
  return dataURL(small.type, await small.bytes());
}

/** A small copy of an image, as a URL. */
export function thumbnailOf(image: AttachmentInput): Promise<string> {
  const key = image.stored?.id ?? image.data;
  let thumbnail = kept.get(key);
  if (thumbnail) return thumbnail;
  kept.set(key, (thumbnail = last.then(() => draw(image))));
  last = thumbnail.catch(() => kept.delete(key));
  const [oldest] = kept.keys();
  if (kept.size > MAX_KEPT && oldest) kept.delete(oldest);
  return thumbnail;
}
