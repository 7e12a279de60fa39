import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError, messageOf } from '../core/errors.ts';
import { addBench } from './bench.ts';
import { addBuild, runBuild } from './build.ts';
import { addConvert } from './convert.ts';
import { addDrain } from './drain.ts';
import { addErode } from './erode.ts';
import { addGenerate } from './generate.ts';
import { addInfo } from './info.ts';
import { fileFault } from './input.ts';
import { exampleHelp, interruption, note } from './report.ts';
import { addRivers } from './rivers.ts';
import { addServe } from './serve.ts';
import { addVerify } from './verify.ts';

const FAILED = 1;
const WRONG_CALL = 2;

const EXAMPLES = exampleHelp(
  'generate --out world --preset continent --seed 8',
  'erode world/height.tif --out eroded --sea-level 0 --steps 200',
  'serve',
);

async function main(): Promise<number> {
  const program = new Command('thalweg')
    .description('Terrain and erosion on WebGPU.')
    .version(version)
    .addHelpText('after', `${EXAMPLES}\n\nEach command has a --help of its own.`)
    .showHelpAfterError('Add --help to see the commands and options.')
    .exitOverride();
  addGenerate(program, runBuild);
  for (const add of [addBuild, addInfo, addConvert, addErode, addDrain, addRivers, addVerify, addBench]) add(program);
  addServe(program);
  try {
    await program.parseAsync();
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_CALL;
    note(`error: ${messageOf(error)}`);
    return error instanceof InputError ? WRONG_CALL : FAILED;
  }
}

// Exiting, where a signal would kill, lets output folders clear what they have half written.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    note(`Interrupted. ${interruption.note}`);
    process.exit(FAILED);
  });
}
// A reader such as `head` may close a pipe early, which is no reason to give up the files.
let unwritten: unknown;
process.stderr.on('error', () => undefined);
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') unwritten ??= error;
});

const code = await main();
// Dawn keeps the process alive, so it is ended here, once its output has drained or failed.
await new Promise((resolve) => process.stdout.write('', () => setImmediate(resolve)));
if (unwritten) note(`error: Cannot write the result to standard output: ${fileFault(unwritten)}.`);
process.exit(code || (unwritten ? FAILED : 0));
