import { basename } from 'node:path';

/** Dependencies and caches, which tools make again. A build's output is not among them, since its names are too common to tell. */
export const REGENERATED_NAMES =
  `node_modules bower_components .pnpm-store .next .nuxt .svelte-kit .turbo .parcel-cache .vite .angular .eslintcache .cache
   __pycache__ .venv .tox .nox .pytest_cache .mypy_cache .ruff_cache .gradle .dart_tool Pods DerivedData .DS_Store`.split(
    /\s+/,
  );

export const isRegenerated = (path: string): boolean =>
  REGENERATED_NAMES.includes(basename(path)) || /\.(pyc|tsbuildinfo)$/.test(path);
