import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Relative links let the built site work under any path.
  base: './',
  worker: { format: 'es' },
  test: { include: ['tests/**/*.test.ts'] },
});
