/** The two backends, for a client that handles the loss of a device itself. */

export { CpuBackend } from '../compute/cpu/backend.ts';
export { GpuBackend } from '../compute/gpu/backend.ts';
export { type DeviceFailure, failureOf, requestGpuBackend } from '../compute/gpu/device.ts';
export { RemoteBackend } from '../compute/remote/backend.ts';
export { BackendHost, type Command } from '../compute/remote/host.ts';
