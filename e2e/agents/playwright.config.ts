import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';
import { OTHER_AGENTS } from '../support/agents.ts';

/** What `npm test` leaves out: this folder, and elsewhere the tests that are named after another agent. */
export default defineConfig(base, {
  testDir: '..',
  outputDir: '../../test-results',
  // OpenCode is launched twice for each start, which can take 15 seconds on two busy cores.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  grep: [/(^| )agents\/\S+\.spec\.ts/, ...OTHER_AGENTS.map(({ name }) => new RegExp(name))],
});
