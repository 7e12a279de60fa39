/**
 * Gives a page `faults`, which stands between the app and its GPU. It counts the bytes on the device by itself, refuses
 * those past `budget` as a driver does, destroys the device at the submission `loseIn` from now, and can hide the adapter.
 */
export function withFaults(page) {
  return page.evaluateOnNewDocument(() => {
    const faults = { bytes: 0, objects: 0, budget: Infinity, loseIn: Infinity, noAdapter: false, devices: 0 };
    window.faults = faults;
    const { requestAdapter } = GPU.prototype;
    GPU.prototype.requestAdapter = async function (options) {
      return faults.noAdapter ? null : requestAdapter.call(this, options);
    };
    const TEXEL_BYTES = { rgba32uint: 16, rgba32float: 16, rgba16float: 8, rg32uint: 8, r8uint: 1 };
    const bytesOf = ({ size, format, mipLevelCount = 1 }) =>
      format
        ? Math.round(size.reduce((all, side) => all * side, TEXEL_BYTES[format] ?? 4) * (mipLevelCount > 1 ? 4 / 3 : 1))
        : size;

    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      const device = await requestDevice.call(this, descriptor);
      const number = ++faults.devices;
      Object.assign(faults, { bytes: 0, objects: 0, lose: () => device.destroy() });
      const real = (name) => GPUDevice.prototype[name].bind(device);
      const scopes = [];
      device.pushErrorScope = (filter) => {
        scopes.push({ filter });
        real('pushErrorScope')(filter);
      };
      device.popErrorScope = () => {
        const { error } = scopes.pop();
        return real('popErrorScope')().then((own) => error ?? own);
      };
      const refuse = (name, descriptor) => {
        const error = new GPUOutOfMemoryError('Past the budget of the test.');
        const scope = scopes.findLast(({ filter }) => filter === 'out-of-memory');
        if (scope) scope.error = error;
        else device.dispatchEvent(new GPUUncapturedErrorEvent('uncapturederror', { error }));
        real('pushErrorScope')('validation');
        const invalid = real(name)({ ...descriptor, usage: 0 });
        real('popErrorScope')().catch(() => {});
        return invalid;
      };
      for (const name of ['createBuffer', 'createTexture']) {
        device[name] = (descriptor) => {
          const bytes = bytesOf(descriptor);
          if (faults.bytes + bytes > faults.budget) return refuse(name, descriptor);
          const made = real(name)(descriptor);
          const count = (sign) => {
            if (number !== faults.devices) return;
            faults.bytes += sign * bytes;
            faults.objects += sign;
          };
          count(1);
          made.destroy = () => {
            delete made.destroy;
            count(-1);
            made.destroy();
          };
          return made;
        };
      }
      device.queue.submit = (commands) => {
        if (--faults.loseIn <= 0) {
          faults.loseIn = Infinity;
          device.destroy();
        }
        GPUQueue.prototype.submit.call(device.queue, commands);
      };
      return device;
    };
  });
}

/** Waits for a message, and gives the texts of all that are on show. */
export async function told(person, pattern) {
  await person.until(
    (app, pattern) => new RegExp(pattern).test(document.getElementById('messages').textContent) && !app.busy,
    pattern.source,
  );
  return messagesOf(person);
}

export function messagesOf(person, kind = 'message') {
  return person.page.$$eval(`#messages .${kind} > span`, (all) => all.map(({ textContent }) => textContent));
}

export function take(person, label) {
  return person.page.click(`#messages .remedy::-p-text(${label})`);
}

export function kept(person) {
  return person.until((app) => app.map && app.idle && app.autosave.upToDate);
}

/** Stops the saves that come by themselves, so that a test knows which one is the last. */
export function noAutosave(person) {
  return person.ask((app) => {
    app.autosave.consider = () => {};
  });
}

export function groundHash(person) {
  return person.ask(async (app) => {
    const { height } = await app.map.terrain.read('height');
    return new Uint32Array(await crypto.subtle.digest('SHA-1', height)).join();
  });
}
