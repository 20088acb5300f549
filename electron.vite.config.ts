import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

// Only `dependencies` stay outside the bundles, and node-pty, being native, is the one such package.
export default defineConfig({
  main: { build: { minify: true } },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rolldownOptions: { output: { format: 'cjs' } } },
  },
  renderer: {
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      minify: true,
      chunkSizeWarningLimit: 1000,
      reportCompressedSize: false,
      rolldownOptions: { input: ['src/renderer/index.html', 'src/renderer/diagram.html'] },
    },
  },
});
