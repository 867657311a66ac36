import { notify } from '../ui/notices.js';

/** Milliseconds between two requests to see whether the host is back. */
const PROBE_INTERVAL = 2000;

const FAILED_ADDRESS = /https?:\/\/\S+(?= could not be fetched)/;

/** Shows all of a level's network errors as one notice, which goes away when the file that failed can be fetched. */
export class HostNotice {
  private close: (() => void) | undefined;
  private timer: ReturnType<typeof setInterval> | undefined;

  /** Returns false, and shows nothing, if the error is not that of a failed request. */
  show({ message }: Error): boolean {
    const [address] = FAILED_ADDRESS.exec(message) ?? [];
    if (!address) return false;
    if (this.close) return true;
    const name = new URL(address).pathname.split('/').at(-1)!.replaceAll('%20', ' ');
    this.close = notify(`${message.replace(address, () => name)}. The level goes on, and keeps trying.`, 'error');
    const probe = (): Promise<unknown> =>
      fetch(address, { method: 'HEAD', cache: 'no-store' }).then(({ ok }) => ok && this.clear());
    this.timer = setInterval(() => void probe().catch(() => {}), PROBE_INTERVAL);
    return true;
  }

  clear(): void {
    clearInterval(this.timer);
    this.close?.();
    this.close = undefined;
  }
}
