import './ui/theme.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.tsx';
import { listenForCommands } from './commands/listen.ts';
import { loadWorkspace } from './workspace/store.ts';

listenForCommands();
void loadWorkspace();

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
