import { contextBridge, ipcRenderer } from 'electron';
import { PUSH_CHANNEL, REQUEST_CHANNEL } from './channels.ts';
import type { Bridge, Push } from './contract.ts';

const request: Bridge['request'] = (name, payload) => ipcRenderer.invoke(REQUEST_CHANNEL, name, payload);

const early: Push[] = [];
let deliver = (push: Push): void => void early.push(push);
ipcRenderer.on(PUSH_CHANNEL, (_, push: Push) => deliver(push));
const firstAnswer = request('workspace', {});

const bridge: Bridge = {
  isMac: process.platform === 'darwin',
  firstAnswer: () => firstAnswer,
  request,
  onPush(listener) {
    deliver = listener;
    early.splice(0).forEach((push) => listener(push));
  },
};

contextBridge.exposeInMainWorld('parley', bridge);
