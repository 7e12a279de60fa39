/** The app as a GPU gets it: the software driver is passed off as one. */
import { expect, test } from 'vitest';
import { isLand, isWater } from '../support/app.ts';
import { useVisits } from '../support/chrome.ts';

const visit = useVisits();

const asHardware = (page) =>
  page.evaluateOnNewDocument(() => {
    const info = { vendor: 'test', architecture: 'hardware', device: '', description: '', isFallbackAdapter: false };
    Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => info });
    const { createRenderPipelineAsync } = GPUDevice.prototype;
    window.sampleCounts = new Set();
    GPUDevice.prototype.createRenderPipelineAsync = function (descriptor) {
      sampleCounts.add(descriptor.multisample?.count);
      return createRenderPipelineAsync.call(this, descriptor);
    };
  });

test('a world is made, rained on and drawn with multisampling, the fine mesh and every branch of the shader', async () => {
  const person = await visit(asHardware, '#width=48');
  await person.until((app) => app.map.terrain.stormSteps > 0);
  await person.ask((app) => app.runner.pause());
  await person.rest();
  expect(await person.ask((app) => [app.backend.software, sampleCounts.has(4)])).toEqual([false, true]);
  const picture = await person.look();
  expect(picture.count(isLand)).toBeGreaterThan(2000);
  expect(picture.count(isWater)).toBeGreaterThan(2000);
});
