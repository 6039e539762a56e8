import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const folders = (process.env.PATH ?? '').split(delimiter);
// The headless shell is the same engine without a browser's own windows, and starts a page much faster.
const chromium = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

/** `npm test` has 15 minutes on a fresh machine. These build images or take longest, and run with `npm run test:slow`. */
const SLOW = [
  '{aws,bundles,desktops,dev-server,imports,virtual-machines}.e2e.ts',
  '{account,host-faults,oci-images,playbooks,scenarios,scoring,shaping}.e2e.ts',
];

export default defineConfig({
  testDir: 'test/e2e',
  projects: [
    { name: 'quick', testMatch: '*.e2e.ts', testIgnore: SLOW },
    { name: 'slow', testMatch: SLOW, timeout: 600_000 },
  ],
  globalSetup: './test/e2e/support/setup.ts',
  // The tests share one installation, and each may count on finding it without ranges.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  // Generous limits: they are there to end a hang, and no test measures time.
  timeout: 300_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: chromium },
    viewport: { width: 1280, height: 800 },
    locale: 'en-GB',
    timezoneId: 'UTC',
    contextOptions: { reducedMotion: 'reduce' },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
  },
});
