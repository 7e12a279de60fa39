import type { Command } from 'commander';
import { verify } from '../api/checks.ts';
import { InputError } from '../core/errors.ts';
import { withBackend } from './backend.ts';
import { addCommonOptions, type CommonOptions } from './options.ts';
import { exampleHelp, figure, print, progress } from './report.ts';

async function verifyAll(options: CommonOptions): Promise<void> {
  if (options.backend === 'cpu') {
    throw new InputError(
      'verify compares a GPU with the CPU backend, so it cannot run on the CPU alone. Leave out --backend.',
    );
  }
  const { adapter, passes } = await withBackend('gpu', async (backend) => ({
    adapter: backend.adapter,
    passes: await verify(backend, { onProgress: progress('Comparing') }),
  }));
  const failed = passes.filter((pass) => !pass.ok);
  print(options.json, { adapter, ok: failed.length === 0, passes }, [
    ['Pass', 'Largest error', 'Tolerance', ''],
    ...passes.map(({ name, maxError, tolerance, ok, where }) => [
      name,
      figure(maxError, 3),
      figure(tolerance),
      ok ? 'ok' : `FAILED: ${where}`,
    ]),
  ]);
  if (failed.length > 0) {
    throw new Error(
      `${failed.map((pass) => pass.name).join(', ')} on ${adapter} did not match the CPU. Try another driver, or --backend cpu.`,
    );
  }
}

export function addVerify(program: Command): void {
  addCommonOptions(program.command('verify').description('check every GPU pass against its CPU twin'))
    .addHelpText('after', exampleHelp('verify', 'verify --json'))
    .action(verifyAll);
}
