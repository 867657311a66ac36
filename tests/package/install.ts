import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TestProject } from 'vitest/node';
import { Project } from './project.js';

declare module 'vitest' {
  interface ProvidedContext {
    /**
     * `checkout` is a copy of this one, after `npm pack`. `core` has installed the tarball alone, and `git` the git
     * URL with three. `app` has the tarball, three, Vite, webpack and React. `effects` has the tarball and
     * postprocessing, with whichever three that asks for, and `old` has a three that is too old.
     */
    folders: Record<'checkout' | 'core' | 'git' | 'app' | 'effects' | 'old', string>;
  }
}

const REACT = [
  'react@19.3.1',
  'react-dom@19.3.1',
  '@react-three/fiber@9.8.2',
  '@types/react@19',
  '@types/react-dom@19',
];

/** Commits a copy of the working tree, so that changes are tested before they are committed here. */
async function copyCheckout(from: string, checkout: Project) {
  const filter = (path: string) => !['.git', 'node_modules', 'dist', 'built'].includes(basename(path));
  cpSync(from, checkout.folder, { recursive: true, filter });
  await checkout.run('git', 'init');
  await checkout.run('git', 'add', '.');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  await checkout.run('git', ...author, 'commit', '--message', 'Copy the working tree');
}

async function installAll(root: string, folders: Record<string, string>) {
  const checkout = new Project(folders.checkout);
  await copyCheckout(root, checkout);
  // What an older build would have left behind.
  checkout.write({ 'dist/src/deleted.js': '', 'dist/app/deleted/index.html': '' });
  const tarball = checkout.path((await checkout.run('npm', 'pack', '--silent')).stdout.trim());

  const { packages } = JSON.parse(checkout.read('package-lock.json'));
  const locked = (...names: string[]) => names.map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  const install = (name: string, ...specs: string[]) =>
    new Project(folders[name])
      .write({ 'package.json': { name, private: true, type: 'module' } })
      .run('npm', 'install', '--prefer-offline', ...specs);
  await install('core', tarball, ...locked('@types/node'));
  await install('git', `git+${pathToFileURL(checkout.folder).href}`, ...locked('three'));
  await install('app', tarball, ...locked('three', '@types/three', 'vite'), ...REACT, 'webpack@5');
  await install('effects', tarball, 'postprocessing');
  await install('old', tarball, 'three@0.160.1');
}

/** Vitest's global set-up. */
export async function setup(project: TestProject) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'voxleaf-package-')));
  const remove = () => rmSync(top, { recursive: true, force: true });
  // A space in the path, as many people have.
  const folders = {
    checkout: join(top, 'checkout'),
    core: join(top, 'core'),
    git: join(top, 'from git'),
    app: join(top, 'my app'),
    effects: join(top, 'effects'),
    old: join(top, 'old'),
  };
  await installAll(project.config.root, folders).catch((error: unknown) => {
    remove();
    throw error;
  });
  project.provide('folders', folders);
  return remove;
}
