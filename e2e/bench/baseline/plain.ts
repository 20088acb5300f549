import { column } from './shell.ts';

// A block for each line, so that adding text lays out that line alone. One long block costs several times as much.
const newLine = () => column.appendChild(document.createElement('div')).appendChild(new Text());
let line = newLine();

column.style.whiteSpace = 'pre-wrap';
window.model.onText((text) => {
  for (const piece of text.split(/(?<=\n)/)) {
    line.appendData(piece);
    if (piece.endsWith('\n')) line = newLine();
  }
});
