#!/usr/bin/env node
// Runs the command line from a checkout: bundles the TypeScript and WGSL when they have changed, then imports them.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const DAY_MS = 86_400_000;
const root = fileURLToPath(new URL('../..', import.meta.url));
const cache = join(root, 'node_modules', '.cache', 'thalweg');

const stamp = createHash('sha1');
for (const folder of ['src', 'shaders']) {
  for (const name of readdirSync(join(root, folder), { recursive: true })) {
    const { size, mtimeMs } = statSync(join(root, folder, name));
    stamp.update(`${name} ${size} ${mtimeMs}`);
  }
}
const bundle = join(cache, stamp.digest('hex'));

if (!existsSync(bundle)) {
  mkdirSync(cache, { recursive: true });
  for (const old of readdirSync(cache).map((name) => join(cache, name))) {
    const age = Date.now() - (statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (age > DAY_MS) rmSync(old, { recursive: true, force: true });
  }
  // Built aside and renamed, so that commands started together never see half a bundle.
  const outDir = mkdtempSync(join(cache, 'building-'));
  const { build } = await import('vite');
  await build({
    root,
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    ssr: { noExternal: ['wgsl-preprocessor'] },
    build: {
      ssr: 'src/cli/main.ts',
      outDir,
      rolldownOptions: { output: { entryFileNames: 'main.mjs', chunkFileNames: '[name]-[hash].mjs' } },
    },
  });
  try {
    renameSync(outDir, bundle);
  } catch (error) {
    if (!existsSync(bundle)) throw error;
    rmSync(outDir, { recursive: true });
  }
}

// npm runs a script in the package's folder, but a person's paths start where they typed the command.
if (process.env.npm_lifecycle_event === 'cli' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import(pathToFileURL(join(bundle, 'main.mjs')).href);
