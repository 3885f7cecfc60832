import { fileURLToPath } from 'node:url';
import type { StorybookConfig } from '@storybook/html-vite';
import { mergeConfig } from 'vite';

const src = fileURLToPath(new URL('../src', import.meta.url));

const config: StorybookConfig = {
  framework: '@storybook/html-vite',
  stories: ['../stories/**/*.stories.ts'],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  // The highlighter measures the page on every change of it, which takes longer than a step of a drag.
  features: { highlight: false, sidebarOnboardingChecklist: false },
  viteFinal: (base) =>
    mergeConfig(base, {
      resolve: { alias: [{ find: /^rx-sluice(\/.*)?$/, replacement: `${src}$1/index.ts` }] },
      worker: { format: 'es' },
      // Vite does not look inside workers for dependencies, and reloads the page when it meets one late.
      optimizeDeps: { entries: ['stories/**/*.worker.ts'] },
    }),
};

export default config;
