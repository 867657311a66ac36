import { onFilesDropped } from '../ui/files.js';
import { showError } from '../ui/notices.js';
import { siteEntries } from './level-entries.js';
import { Viewer } from './viewer.js';

async function start(): Promise<void> {
  document.querySelector('#no-server')?.remove();
  const viewer = new Viewer(await siteEntries());
  // The viewer is a global, so that it can be reached from the browser's console.
  Object.assign(window, { viewer });
  onFilesDropped((files) => viewer.openFiles(files));
  await viewer.select(new URLSearchParams(location.hash.slice(1)).get('level') ?? '');
}

start().catch(showError);
