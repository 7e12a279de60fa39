/** A wrong call or a bad file. The message is a sentence that names the cause and the remedy. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** Work was asked of a terrain that has been destroyed. */
export class DestroyedError extends InputError {}

/** The device failed, ran out of memory or was lost. Nothing that it computed afterwards can be trusted. */
export class DeviceError extends Error {
  override readonly name = 'DeviceError';
}

/** The device refused an allocation before anything used it, so what it holds is unharmed. */
export class OutOfMemoryError extends DeviceError {}

/** A size was asked for that the device has no room for. */
export class TooLargeError extends InputError {}

export function isOutOfMemory(error: unknown): boolean {
  return error instanceof OutOfMemoryError || error instanceof TooLargeError;
}

export function isCancelled(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'AbortError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
