import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import puppeteer from 'puppeteer';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

function installedBrowser() {
  const onPath = COMMANDS.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, name)));
  return [...onPath, ...PLACES, puppeteer.executablePath()].find((path) => existsSync(path));
}

function attempt(command, ...args) {
  console.log(`Installing a browser: ${command} ${args.join(' ')}`);
  try {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    execFileSync(command, args, { stdio: 'inherit', env, shell: process.platform === 'win32' });
  } catch {
    console.log('That did not work.');
  }
}

/** The browser in CHROME_PATH, else one on this machine, else one that is installed now. */
export function findBrowser() {
  const chosen = process.env.CHROME_PATH;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROME_PATH is ${chosen}, which does not exist.`);
  if (chosen) return chosen;
  if (!installedBrowser() && process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')) {
    attempt('apt-get', 'update', '-qq');
    attempt('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation');
  }
  if (!installedBrowser()) attempt('npx', 'puppeteer', 'browsers', 'install', 'chrome');
  const found = installedBrowser();
  if (!found) throw new Error('No browser was found or could be installed. Install Chrome, or set CHROME_PATH.');
  return found;
}

const QUIET = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
/** All of these together let Chrome's software GPU present to a canvas. */
const SOFTWARE_GPU = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

export function launchBrowser() {
  const args = [...QUIET, ...SOFTWARE_GPU, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  return puppeteer.launch({ executablePath: findBrowser(), args, protocolTimeout: 3_600_000 });
}
