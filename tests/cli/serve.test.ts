import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf, cli, startCli } from '../support/cli.ts';

/** Sends the path as it is written, which `fetch` would tidy. */
async function statusOf(port, path, headers) {
  const [response] = await once(get({ host: '127.0.0.1', port, path, headers, agent: false }), 'response');
  await once(response.resume(), 'end');
  return response.statusCode;
}

test('serve gives the app and nothing else, names a port in use, and ends well on Ctrl+C', async () => {
  const server = startCli(['serve', '--port', 0, '--json']);
  onTestFinished(() => void server.child.kill());
  const { url, port } = await addressOf(server);
  expect(url).toBe(`http://127.0.0.1:${port}/`);

  // The command line's own bundle lies just outside the app's folder.
  for (const path of ['/../cli.mjs', '/%2e%2e/cli.mjs', '/assets/..%2f..%2fcli.mjs']) {
    expect([path, await statusOf(port, path)]).toEqual([path, 403]);
  }
  for (const path of ['/cli.mjs', '/assets', '/assets/'])
    expect([path, await statusOf(port, path)]).toEqual([path, 404]);
  expect(await statusOf(port, '/%')).toBe(400);
  expect(await statusOf(port, '/', { range: 'bytes=5-2' })).toBe(416);

  const page = await (await fetch(url)).text();
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], url));
  expect([script.status, script.headers.get('content-type')]).toEqual([200, expect.stringMatching(/javascript/)]);

  expect(await cli('serve', '--port', port)).toEqual({
    code: 1,
    stdout: '',
    stderr: `error: Port ${port} is in use. Give --port another, or 0 for any free one.\n`,
  });
  server.child.kill('SIGINT');
  expect((await server.done).code).toBe(0);
});
