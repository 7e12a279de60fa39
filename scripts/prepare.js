// Builds the package into lib/. npm runs this after an install in a checkout, before packing, and in a git install.
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildApp, buildForBrowser, buildForNode, ROOT } from './builds.js';

const lib = join(ROOT, 'lib');
const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');

rmSync(lib, { recursive: true, force: true });
await Promise.all([
  promisify(execFile)(process.execPath, [tsc, '--project', join(ROOT, 'scripts', 'tsconfig.types.json')]),
  buildForNode(lib),
  buildForBrowser(join(lib, 'browser')),
  buildApp(join(lib, 'app')),
]);
