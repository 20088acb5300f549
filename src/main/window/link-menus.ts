import { relative } from 'node:path';
import { clipboard, type MenuItemConstructorOptions as Item, shell } from 'electron';

const SEPARATOR: Item = { type: 'separator' };

const copyItem = (label: string, text: string): Item => ({
  label,
  click: () => void clipboard.writeText(text),
});

export const linkMenu = (url: string, open: () => void): Item[] => [
  { label: 'Open Link', click: open },
  copyItem('Copy Link', url),
];

export const fileMenu = (path: string, folder: string, open: () => void): Item[] => [
  { label: 'Open File', click: open },
  {
    label: process.platform === 'darwin' ? 'Reveal in Finder' : 'Reveal in File Manager',
    click: () => shell.showItemInFolder(path),
  },
  SEPARATOR,
  copyItem('Copy Path', path),
  copyItem('Copy Relative Path', relative(folder, path) || '.'),
];

export const withCopy = (items: Item[], hasSelection: boolean): Item[] =>
  hasSelection ? [...items, SEPARATOR, { role: 'copy' }] : items;
