#!/usr/bin/env node
// Runs the command line from a checkout: bundles the TypeScript and WGSL when they have changed, then imports them.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildApp, buildForNode, ROOT } from '../../scripts/builds.js';

const DAY_MS = 86_400_000;
const cache = join(ROOT, 'node_modules', '.cache', 'thalweg');

const sources = ['src', 'shaders', 'public', 'scripts'].flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)),
);
const stamp = createHash('sha1');
for (const name of [...sources, 'index.html', 'package.json', 'vite.config.ts']) {
  const { size, mtimeMs } = statSync(join(ROOT, name));
  stamp.update(`${name} ${size} ${mtimeMs}`);
}
const bundle = join(cache, stamp.digest('hex'));

/** Builds in a temporary folder and renames, so that commands started together never see half a build. */
async function buildOnce(folder, build) {
  if (existsSync(folder)) return;
  mkdirSync(cache, { recursive: true });
  const outDir = mkdtempSync(join(cache, 'building-'));
  await build(outDir);
  try {
    renameSync(outDir, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
    rmSync(outDir, { recursive: true });
  }
}

await buildOnce(bundle, (outDir) => {
  for (const old of readdirSync(cache).map((name) => join(cache, name))) {
    const age = Date.now() - (statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (age > DAY_MS) rmSync(old, { recursive: true, force: true });
  }
  return buildForNode(outDir);
});
if (process.argv[2] === 'serve') await buildOnce(join(bundle, 'app'), buildApp);

// npm runs a script in the package's folder, but a person's paths start where they typed the command.
if (process.env.npm_lifecycle_event === 'cli' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import(pathToFileURL(join(bundle, 'cli.mjs')).href);
