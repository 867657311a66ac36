// Installs the locked packages unless all are there, so that each script works alone on a fresh clone or after a pull.
import { spawnSync } from 'node:child_process';

// npm hands its own flags down to scripts: `npm pack --dry-run` and `npm install --global` must not change this install.
const FLAGS = '--include=dev --no-dry-run --no-global --ignore-scripts';
const npm = (command, stdio) => spawnSync(`npm ${command} ${FLAGS}`, { shell: true, stdio }).status ?? 1;

// Only `npm pack` itself may write to standard output, where tools look for the tarball's name.
if (npm('ls', 'ignore') !== 0) process.exitCode = npm('ci', ['ignore', process.stderr, process.stderr]);
