// Runs in a sandboxed frame with no origin, no bridge and no network. Only the text of an SVG leaves it.
import mermaid from 'mermaid';
import type { DiagramRequest, Drawing } from './messages.ts';

let count = 0;

async function draw({ source, isDark }: DiagramRequest): Promise<Drawing> {
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    theme: isDark ? 'dark' : 'neutral',
    fontFamily: '-apple-system, Inter, system-ui, sans-serif',
  });
  const { svg } = await mermaid.render(`diagram${++count}`, source);
  // An image must be well-formed XML and have a size, and Mermaid's output need be neither.
  const element = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg');
  if (!element) return { error: 'Nothing was drawn.' };
  const { width, height } = element.viewBox.baseVal;
  return { svg: new XMLSerializer().serializeToString(element), width, height };
}

addEventListener('message', ({ data, ports: [reply], source }: MessageEvent<DiagramRequest>) => {
  if (source !== parent) return;
  void draw(data)
    .catch((error: unknown) => ({ error: error instanceof Error ? error.message : String(error) }))
    .then((drawing) => reply?.postMessage(drawing));
});
