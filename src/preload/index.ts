import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { PUSH_CHANNEL, REQUEST_CHANNEL } from './channels.ts';
import type { Bridge, Push } from './contract.ts';

const request: Bridge['request'] = (name, payload) => ipcRenderer.invoke(REQUEST_CHANNEL, name, payload);

const early: Push[] = [];
const keep = (_: unknown, push: Push): void => void early.push(push);
ipcRenderer.on(PUSH_CHANNEL, keep);
const firstAnswer = request('workspace', {});

const bridge: Bridge = {
  isMac: process.platform === 'darwin',
  pathOf: (file) => webUtils.getPathForFile(file),
  firstAnswer: () => firstAnswer,
  request,
  onPush(listener) {
    ipcRenderer.off(PUSH_CHANNEL, keep).on(PUSH_CHANNEL, (_, push: Push) => listener(push));
    early.splice(0).forEach((push) => listener(push));
  },
};

contextBridge.exposeInMainWorld('parley', bridge);
