import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';
import { OTHER_AGENTS } from '../support/agents.ts';

/** What `npm test` leaves out: this folder, and elsewhere the tests that are named after another agent. */
export default defineConfig(base, {
  testDir: '..',
  outputDir: '../../test-results',
  grep: [/(^| )agents\/\S+\.spec\.ts/, ...OTHER_AGENTS.map(({ name }) => new RegExp(name))],
});
