/** A wrong call or a bad file. The message is a sentence that names the cause and the remedy. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The device failed, ran out of memory or was lost. Nothing that it computed afterwards can be trusted. */
export class DeviceError extends Error {
  override readonly name = 'DeviceError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
