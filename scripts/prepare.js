// Builds the package into lib/. npm runs this after an install in a checkout, before packing, and in a git install.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildApp, buildForBrowser, buildForNode, buildTypes, ROOT } from './builds.js';

const lib = join(ROOT, 'lib');

rmSync(lib, { recursive: true, force: true });
await Promise.all([
  buildTypes(join(lib, 'types')),
  buildForNode(lib),
  buildForBrowser(join(lib, 'browser')),
  buildApp(join(lib, 'app')),
]);
