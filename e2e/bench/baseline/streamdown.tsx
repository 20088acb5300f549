import './streamdown.css';
import { code } from '@streamdown/code';
import { createRoot } from 'react-dom/client';
import { Streamdown } from 'streamdown';
import { column } from './shell.ts';

const root = createRoot(column);
const plugins = { code };
let markdown = '';

window.model.onText((text, isDone) => {
  root.render(
    <Streamdown plugins={plugins} isAnimating={!isDone}>
      {(markdown += text)}
    </Streamdown>,
  );
});
