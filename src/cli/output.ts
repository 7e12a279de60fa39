import { existsSync, mkdirSync, mkdtempSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Pieces } from '../api/formats.ts';
import { InputError } from '../core/errors.ts';
import { fileFault } from './input.ts';

/** Whether two paths lead to one file, whatever links or letter case lie between. */
function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/**
 * A folder of results. Files are written to a temporary folder and renamed into place together at the end, so a run that fails or is
 * interrupted leaves no partial file and keeps the earlier ones.
 */
export class OutputFolder {
  private readonly names: string[] = [];
  private readonly staging: string;
  /** The outermost folder that did not exist before. */
  private readonly created?: string;

  /** Made before the work starts, so that a bad path is reported at once. No result may replace one of `inputs`. */
  constructor(
    private readonly path: string,
    private readonly inputs: readonly (string | undefined)[],
  ) {
    try {
      this.created = mkdirSync(resolve(path), { recursive: true });
      this.staging = mkdtempSync(join(path, '.thalweg-'));
    } catch (error) {
      throw new InputError(`Cannot write to ${path}: ${fileFault(error)}. Choose another folder.`);
    }
    process.once('exit', this.discard);
  }

  pathOf(name: string): string {
    return join(this.path, name);
  }

  isInput(name: string): boolean {
    return this.inputs.some((input) => input !== undefined && isSameFile(input, this.pathOf(name)));
  }

  /** Throws if a file of this name cannot be written. */
  check(name: string): void {
    const path = this.pathOf(name);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new InputError(`Cannot write ${path}: it is a folder. Move it, or choose another output.`);
    }
    if (this.isInput(name)) {
      throw new InputError(`Writing ${path} would replace the input. Choose another output.`);
    }
  }

  async add(name: string, contents: Uint8Array | string | Pieces): Promise<void> {
    this.check(name);
    await writeFile(join(this.staging, name), contents).catch((error) => {
      // A fault in making the pieces is not the disk's.
      if (!error.syscall) throw error;
      throw new Error(`Cannot write ${this.pathOf(name)}: ${fileFault(error)}. The earlier files are unchanged.`);
    });
    if (!this.names.includes(name)) this.names.push(name);
  }

  /** Puts a file into place at once, and whole. */
  async place(name: string, contents: Uint8Array): Promise<void> {
    await this.add(name, contents);
    for (const side of this.sideFilesOutdatedBy(name)) rmSync(this.pathOf(side), { force: true });
    renameSync(join(this.staging, name), this.pathOf(name));
    this.names.splice(this.names.indexOf(name), 1);
  }

  /** Synchronous, so that no signal handler runs between the renames. */
  commit(): void {
    for (const name of this.names.flatMap((own) => this.sideFilesOutdatedBy(own))) rmSync(this.pathOf(name));
    for (const name of this.names) renameSync(join(this.staging, name), this.pathOf(name));
    rmdirSync(this.staging);
    process.off('exit', this.discard);
  }

  /** Those of a file that is being replaced. Left there, they would overrule what the new one says. */
  private sideFilesOutdatedBy(name: string): string[] {
    if (!existsSync(this.pathOf(name))) return [];
    const isFile = (side: string): boolean => statSync(this.pathOf(side), { throwIfNoEntry: false })?.isFile() ?? false;
    return [`${name}.aux.xml`, `${name}.msk`].filter((side) => isFile(side) && !this.isInput(side));
  }

  private readonly discard = (): void => {
    rmSync(this.staging, { recursive: true, force: true });
    try {
      const outside = this.created && dirname(this.created);
      for (let folder = resolve(this.path); outside && folder !== outside; folder = dirname(folder)) rmdirSync(folder);
    } catch {
      // Something else has put files there since.
    }
  };
}
