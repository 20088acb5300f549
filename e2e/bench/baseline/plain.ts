import { column } from './shell.ts';

column.style.whiteSpace = 'pre-wrap';
window.model.onText((text) => column.append(text));
