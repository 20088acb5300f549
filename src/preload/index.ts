import { contextBridge, ipcRenderer } from 'electron';
import { PUSH_CHANNEL, REQUEST_CHANNEL } from './channels.ts';
import type { Bridge, Push } from './contract.ts';

const bridge: Bridge = {
  isMac: process.platform === 'darwin',
  request: (name, payload) => ipcRenderer.invoke(REQUEST_CHANNEL, name, payload),
  onPush: (listener) => void ipcRenderer.on(PUSH_CHANNEL, (_, push: Push) => listener(push)),
};

contextBridge.exposeInMainWorld('parley', bridge);
