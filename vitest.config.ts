import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,src}/**/*.test.{ts,tsx}'],
    // Only a guard against hangs: no test asserts on time.
    testTimeout: 60_000,
  },
});
