import { defineConfig } from '@playwright/test';
import { isHeadless } from './scripts/display.ts';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  testIgnore: process.env.PARLEY_AGENTS === 'all' ? [] : 'e2e/agents/*',
  // Windows on one display would take the focus and the clipboard from each other.
  workers: isHeadless ? 2 : 1,
  fullyParallel: true,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },

  reporter: 'list',
});
