import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, launch } from 'puppeteer-core';
import { canInstallPackages, hasPackages, installPackages } from './system-packages.js';

/** Firefox's own background traffic. Puppeteer's profile turns off updates, telemetry and safe browsing already. */
const OFFLINE = {
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
};

const MESA = ['libegl1', 'libgl1', 'libgles2', 'libgl1-mesa-dri'];

function findFirefox(): string | undefined {
  const { FIREFOX_PATH, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) =>
    ['firefox-esr', 'firefox'].map((name) => join(folder, name)),
  );
  return FIREFOX_PATH || onPath.find((path) => existsSync(path));
}

/** Starts headless Firefox, over WebDriver BiDi. It draws WebGL with Mesa's software renderer. */
export function launchFirefox(): Promise<Browser> {
  if (canInstallPackages() && !(findFirefox() && hasPackages(...MESA))) installPackages('firefox-esr', ...MESA);
  const executablePath = findFirefox();
  if (!executablePath) throw new Error('This test needs Firefox: install it, or set FIREFOX_PATH');
  return launch({
    browser: 'firefox',
    executablePath,
    defaultViewport: { width: 320, height: 180 },
    extraPrefsFirefox: { ...OFFLINE, 'webgl.force-enabled': true },
    // Without these, Firefox needs an X server for WebGL.
    env: { ...process.env, MOZ_WEBGL_FORCE_EGL: '1', EGL_PLATFORM: 'surfaceless', LIBGL_ALWAYS_SOFTWARE: '1' },
    timeout: 120_000,
  });
}
