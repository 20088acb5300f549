import styles from './diagram.module.css';
import type { DiagramRequest, Drawing } from './messages.ts';

/** A diagram that takes longer has hung its frame, which is then replaced. */
const DEADLINE_MS = 20_000;
/** The frame is a process of its own, so it goes once it has nothing to draw. */
const UNUSED_MS = 30_000;

let sandbox: { readonly frame: HTMLIFrameElement; readonly loaded: Promise<unknown> } | null = null;
let queue: Promise<unknown> = Promise.resolve();
let timer: number | undefined;

function open(): NonNullable<typeof sandbox> {
  const frame = Object.assign(document.createElement('iframe'), {
    className: styles.sandbox,
    title: 'Diagram renderer',
    inert: true,
    ariaHidden: 'true',
  });
  frame.sandbox.add('allow-scripts');
  frame.src = 'diagram.html';
  const loaded = new Promise((resolve) => frame.addEventListener('load', resolve));
  document.body.append(frame);
  return { frame, loaded };
}

function close(): void {
  sandbox?.frame.remove();
  sandbox = null;
}

function drawNow(request: DiagramRequest): Promise<Drawing> {
  const { frame, loaded } = (sandbox ??= open());
  const { port1, port2 } = new MessageChannel();
  void loaded.then(() => frame.contentWindow?.postMessage(request, '*', [port2]));
  return new Promise((resolve) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      close();
      resolve({ error: 'It took too long.' });
    }, DEADLINE_MS);
    port1.onmessage = ({ data }: MessageEvent<Drawing>) => {
      clearTimeout(timer);
      timer = setTimeout(close, UNUSED_MS);
      resolve(data);
    };
  });
}

/** Mermaid's settings are global, so it draws one diagram at a time. */
export function draw(request: DiagramRequest): Promise<Drawing> {
  const drawing = queue.then(() => drawNow(request));
  queue = drawing;
  return drawing;
}
