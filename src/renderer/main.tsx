import './ui/theme.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.tsx';
import { openDroppedTranscripts } from './app/drop-transcripts.ts';
import { warmUp } from './app/warm-up.ts';
import { listenForCommands } from './commands/listen.ts';
import { loadWorkspace } from './workspace/store.ts';

/** The page is idle while it waits for its first chat too, and nothing should get ahead of that. */
const LAUNCH_MS = 200;

listenForCommands();
openDroppedTranscripts();
void loadWorkspace().then(() => setTimeout(warmUp, LAUNCH_MS));

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
