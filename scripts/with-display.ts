// Runs a command, under an Xvfb of its own if there is no display.
import { spawnSync } from 'node:child_process';
import { isHeadless } from './display.ts';

const xvfb = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24 -nolisten tcp'];
const [command = '', ...args] = [...(isHeadless ? xvfb : []), ...process.argv.slice(2)];
process.exit(spawnSync(command, args, { stdio: 'inherit' }).status ?? 1);
