/**
 * Finds out which Vulkan drivers Dawn accepts. Drivers and Dawn write their complaints straight to standard error, where
 * Node cannot catch them, so the trial runs in a process of its own, and this one loads only the drivers that passed.
 */
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const TRIAL_MS = 20_000;

/** Prints each manifest that gives an adapter. */
const SCRIPT = `
  const [dawn, ...manifests] = process.argv.slice(1);
  const { create } = await import(dawn);
  const instances = [];
  for (const manifest of manifests) {
    process.env.VK_ICD_FILENAMES = manifest;
    instances.push(create([]));
    if (await instances.at(-1).requestAdapter().catch(() => null)) console.log(manifest);
  }
  process.stdout.write('', () => process.exit());
`;

/** Those that work. Undefined if a driver ended the trial before any had. */
function trial(manifests: readonly string[]): Promise<string[] | undefined> {
  const dawn = pathToFileURL(createRequire(import.meta.url).resolve('webgpu')).href;
  const args = ['--input-type=module', '--eval', SCRIPT, dawn, ...manifests];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { timeout: TRIAL_MS }, (error, stdout) => {
      const accepted = manifests.filter((manifest) => stdout.split('\n').includes(manifest));
      resolve(error && accepted.length === 0 ? undefined : accepted);
    });
  });
}

/**
 * All of the hardware drivers that work, so that Dawn can choose the best, or else the first software one that does.
 * Each of those has a trial to itself, since the libraries that one Mesa loads keep another from loading.
 * Undefined if a driver ended its trial.
 */
export async function acceptedDrivers(
  hardware: readonly string[],
  software: readonly string[],
): Promise<string[] | undefined> {
  for (const manifests of [hardware, ...software.map((manifest) => [manifest])]) {
    const accepted = manifests.length > 0 ? await trial(manifests) : [];
    if (accepted?.length !== 0) return accepted;
  }
  return [];
}
