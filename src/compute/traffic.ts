/** What the host has asked of a device so far. These costs do not shrink on a faster GPU. */
export interface Traffic {
  /** Calls of `mapAsync`. */
  readBacks: number;
  bytesRead: number;
  /** Through the queue, uniforms included. */
  bytesWritten: number;
  dispatches: number;
  /** Of textures and buffers. */
  allocations: number;
  /** The time in which the host has been waiting for the device. */
  waitMs: number;
}

export function noTraffic(): Traffic {
  return { readBacks: 0, bytesRead: 0, bytesWritten: 0, dispatches: 0, allocations: 0, waitMs: 0 };
}
