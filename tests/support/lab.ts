/** Runs in Chrome: every export of the engine and of the test helpers, for tests to call. */
const modules = import.meta.glob(
  [
    '../../src/**/*.ts',
    '!**/src/{api,cli,node,app,render,io/formats}/**',
    '!**/src/api/index.ts',
    '!**/*.d.ts',
    './{edits,measures,maps,refusals}.ts',
  ],
  { eager: true },
);
window.lab = Object.assign({}, ...Object.values(modules));
