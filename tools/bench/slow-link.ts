import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';

export interface LinkSpeed {
  bitsPerSecond: number;
  /** The milliseconds that a reply takes to start. */
  latency: number;
}

/** A loopback proxy to a loopback server. Once it has a `speed`, all of its connections share a link that slow. */
export class SlowLink {
  speed: LinkSpeed | undefined;
  private freeAt = 0;
  private readonly server = createServer((client) => void this.forward(client));

  constructor(private readonly port: number) {}

  /** Resolves with the proxy's address. */
  async open(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }

  close(): void {
    this.server.close();
  }

  private async forward(client: Socket): Promise<void> {
    const upstream = connect(this.port, '127.0.0.1');
    let askedAt = 0;
    client.on('data', () => (askedAt = performance.now())).pipe(upstream);
    client.on('error', () => upstream.destroy());
    try {
      for await (const bytes of upstream as AsyncIterable<Buffer>) {
        if (this.speed) {
          const start = Math.max(this.freeAt, askedAt + this.speed.latency, performance.now());
          this.freeAt = start + (8000 * bytes.length) / this.speed.bitsPerSecond;
          await setTimeout(this.freeAt - performance.now());
        }
        client.write(bytes);
      }
      client.end();
    } catch {
      client.destroy();
    }
  }
}
