import { onFilesDropped } from '../ui/files.js';
import { notify, showError } from '../ui/notices.js';
import { siteEntries } from './level-entries.js';
import { recallPreset } from './remembered.js';
import { Viewer } from './viewer.js';

async function start(): Promise<void> {
  document.querySelector('#no-server')?.remove();
  const entries = siteEntries().catch((error: Error) => {
    const message = `This site's list of levels could not be fetched: ${error.message}`;
    notify(message, 'error', { 'Try again': () => location.reload() });
    return [];
  });
  const viewer = new Viewer(await entries, await recallPreset());
  // The viewer is a global, so that it can be reached from the browser's console.
  Object.assign(window, { viewer });
  onFilesDropped((files) => viewer.openFiles(files));
  await viewer.openAddress();
}

start().catch(showError);
