const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('model', {
  send: () => ipcRenderer.send('send'),
  onText: (listener) => void ipcRenderer.on('text', (_, text, isDone) => listener(text, isDone)),
});
