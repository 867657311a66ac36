import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** Whether this is root on Debian, as in CI. */
export const canInstallPackages = (): boolean => process.getuid?.() === 0 && existsSync('/etc/debian_version');

export const hasPackages = (...names: string[]): boolean => spawnSync('dpkg', ['--status', ...names]).status === 0;

export function installPackages(...names: string[]): void {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const args of [['update'], ['install', '--yes', '--no-install-recommends', ...names]])
    execFileSync('apt-get', args, { stdio: 'inherit', env });
}
