import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { constants, homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { messageOf } from '../core/errors.ts';

const LOADER = 'libvulkan.so.1';
/** Linux's flag that keeps a library loaded after it is closed. Node does not name it. */
const RTLD_NODELETE = 0x1000;

const BROWSER_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/snap/chromium/current/usr/lib/chromium-browser',
];

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Folders that may hold `lib` and `share`: conda environments, whatever is on the PATH, and the system. */
function prefixes(): string[] {
  const { CONDA_PREFIX, MAMBA_ROOT_PREFIX, PATH = '' } = process.env;
  const homes = ['micromamba', '.local/share/mamba', '.conda'].map((name) => join(homedir(), name));
  const environments = [MAMBA_ROOT_PREFIX, ...homes].flatMap((root) => (root ? filesIn(join(root, 'envs')) : []));
  const onPath = PATH.split(delimiter).filter(isAbsolute).map(dirname);
  return [...(CONDA_PREFIX ? [CONDA_PREFIX] : []), ...environments, ...onPath, '/usr'];
}

function browserFiles(name: string): string[] {
  const { CHROME_PATH } = process.env;
  const chosen = CHROME_PATH && existsSync(CHROME_PATH) ? [dirname(realpathSync(CHROME_PATH))] : [];
  return [...chosen, ...BROWSER_FOLDERS].map((folder) => join(folder, name)).filter((path) => existsSync(path));
}

function isLavapipe(manifest: string): boolean {
  return basename(manifest).startsWith('lvp_icd');
}

/** The manifests of the GPU drivers that Linux's Vulkan loader would find, in the folders that it searches. */
export function hardwareDrivers(): string[] {
  const { XDG_CONFIG_HOME, XDG_CONFIG_DIRS, XDG_DATA_HOME, XDG_DATA_DIRS, VK_ADD_DRIVER_FILES } = process.env;
  const roots = [
    XDG_CONFIG_HOME || join(homedir(), '.config'),
    XDG_CONFIG_DIRS || '/etc/xdg',
    '/etc',
    XDG_DATA_HOME || join(homedir(), '.local/share'),
    XDG_DATA_DIRS || '/usr/local/share:/usr/share',
  ].flatMap((list) => list.split(delimiter));
  const manifests = roots.flatMap((root) => filesIn(join(root, 'vulkan/icd.d'))).filter((path) => !isLavapipe(path));
  return [...new Set([...(VK_ADD_DRIVER_FILES ? VK_ADD_DRIVER_FILES.split(delimiter) : []), ...manifests])];
}

/** The manifests of the software Vulkan drivers on this machine, fastest first. */
export function softwareDrivers(): string[] {
  const lavapipe = prefixes()
    .flatMap((prefix) => filesIn(join(prefix, 'share/vulkan/icd.d')))
    .filter(isLavapipe);
  return [...new Set([...lavapipe, ...browserFiles('vk_swiftshader_icd.json')])];
}

/** Loads a shared library for good. Node complains that it is not an add-on, and says so only once it has loaded. */
function loadLibrary(path: string): boolean {
  try {
    process.dlopen({ exports: {} }, path, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
    return true;
  } catch (error) {
    return messageOf(error).includes('self-register');
  }
}

/**
 * Dawn opens the Vulkan loader by name, and a Linux machine with no GPU often has none on its library path. The copy
 * beside a software driver serves as well once it is in the process. Returns whether the system has its own.
 */
export function loadVulkan(namedDriver?: string): boolean {
  if (process.platform !== 'linux' || loadLibrary(LOADER)) return true;
  const driverPrefix = namedDriver ? [join(dirname(namedDriver), '../../..')] : [];
  const copies = [...driverPrefix, ...prefixes()].map((prefix) => join(prefix, 'lib', LOADER));
  [...copies.filter((path) => existsSync(path)), ...browserFiles(LOADER)].some(loadLibrary);
  return false;
}
