import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readHeightmap } from '../../src/io/formats/read.ts';
import { softwareDrivers } from '../../src/node/drivers.ts';

/** The environment that puts a command on the app tests' driver. Others round differently, and Dawn warns of some. */
export function onSwiftShader() {
  return { VK_ICD_FILENAMES: softwareDrivers().find((path) => path.includes('swiftshader')) };
}

export function startCli(args, env = {}) {
  return start(process.execPath, ['src/cli/launch.js', ...args], { env: { ...process.env, ...env } });
}

export function start(program, args, options) {
  const child = spawn(program, args.map(String), options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (text) => {
      output[name] += text;
    });
  }
  return { child, output, done: new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output }))) };
}

export function cli(...args) {
  return startCli(args).done;
}

/** The result of a command that must succeed. */
export async function cliJson(...args) {
  const { code, stdout, stderr } = await cli(...args, '--json');
  if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

export function readMap(path) {
  return readHeightmap(readFileSync(path));
}

/** The address that `serve --json` prints once it listens. */
export async function addressOf({ child, output, done }) {
  await Promise.race([once(child.stdout, 'data'), done]);
  if (!output.stdout) throw new Error(`The server ended: ${output.stderr}`);
  return JSON.parse(output.stdout);
}
