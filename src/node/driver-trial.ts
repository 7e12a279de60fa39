/**
 * Finds out which Vulkan drivers Dawn accepts. Drivers and Dawn write their complaints straight to standard error, where
 * Node cannot catch them, so the trial runs in a process of its own, and this one loads only the drivers that passed.
 */
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const TRIAL_MS = 20_000;

/** Prints each manifest that gives an adapter. Every hardware driver is tried, so that Dawn can choose the best. */
const SCRIPT = `
  const [dawn, hardware, software] = JSON.parse(process.argv[1]);
  const { create } = await import(dawn);
  const instances = [];
  const accepts = async (manifest) => {
    process.env.VK_ICD_FILENAMES = manifest;
    instances.push(create([]));
    const adapter = await instances.at(-1).requestAdapter().catch(() => null);
    if (adapter) console.log(manifest);
    return adapter !== null;
  };
  let found = false;
  for (const manifest of hardware) found = (await accepts(manifest)) || found;
  for (const manifest of software) found ||= await accepts(manifest);
  process.stdout.write('', () => process.exit());
`;

/** The hardware drivers that work, or else the first software one that does. Undefined if a driver ended the trial. */
export function acceptedDrivers(
  hardware: readonly string[],
  software: readonly string[],
): Promise<string[] | undefined> {
  const dawn = pathToFileURL(createRequire(import.meta.url).resolve('webgpu')).href;
  const args = ['--input-type=module', '--eval', SCRIPT, JSON.stringify([dawn, hardware, software])];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { timeout: TRIAL_MS }, (error, stdout) => {
      const accepted = [...hardware, ...software].filter((manifest) => stdout.split('\n').includes(manifest));
      resolve(error && accepted.length === 0 ? undefined : accepted);
    });
  });
}
