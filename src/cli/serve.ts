import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Command, InvalidArgumentError } from 'commander';
import { exampleHelp, note } from './report.ts';

const LOOPBACK = '127.0.0.1';
/** Fixed, because a browser keeps the app's saved work under its address. */
const USUAL_PORT = 8425;
const MAX_PORT = 65_535;

/** The build puts the app beside the command line. */
const APP_FOLDER = join(dirname(fileURLToPath(import.meta.url)), 'app');

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number up to ${MAX_PORT}, or 0 for any free port.`);
}

async function listen(port: number): Promise<Server> {
  const { default: serveStatic } = await import('serve-static');
  const serveFile = serveStatic(APP_FOLDER, { fallthrough: false, redirect: false });
  const server = createServer((request, response) =>
    serveFile(request, response, (error) => {
      if (response.headersSent) return void response.destroy();
      const status = error?.status ?? 404;
      // A refused range leaves the file's own length behind.
      response.removeHeader('Content-Length');
      response.writeHead(status, { 'Content-Type': 'text/plain' }).end(`${STATUS_CODES[status]}\n`);
    }),
  );
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code, message }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${message})`;
    throw new Error(`Port ${port} ${cause}. Give --port another, or 0 for any free one.`);
  });
  return server;
}

async function serve(options: { port: number; json?: boolean }): Promise<void> {
  if (!existsSync(join(APP_FOLDER, 'index.html'))) {
    throw new Error(`The app is missing from ${APP_FOLDER}. Install Thalweg again.`);
  }
  const server = await listen(options.port);
  // A signal is how a server is meant to end, so it is no failure.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.prependListener(signal, () => process.exit(0));
  const { port } = server.address() as AddressInfo;
  const url = `http://${LOOPBACK}:${port}/`;
  // One line, since a script must read it while the server still runs.
  process.stdout.write(`${options.json ? JSON.stringify({ url, port }) : url}\n`);
  note('Open that address in a current Chrome or Edge. Ctrl+C stops the server.');
  await once(server, 'close');
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('serve the app to a browser on this machine')
    .option('--port <n>', 'the port, or 0 for any free one', parsePort, USUAL_PORT)
    .option('--json', 'print the address as one JSON object')
    .addHelpText('after', exampleHelp('serve', 'serve --port 0 --json'))
    .action(serve);
}
