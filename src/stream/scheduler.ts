import type { Cell } from './cell.js';
import { type CellRequest, PRIORITIES, type Priority } from './request.js';
import type { StreamSettings } from './stream-settings.js';

/** The most loads in flight: enough to hide a network's latency, and few enough to change course quickly. */
export const MAX_IN_FLIGHT = 256;

/** Prefetching may use this share of the loads in flight. The rest is kept for holes. */
const PREFETCH_SHARE = 0.5;

/** A load in flight reserves this much of the memory budget, which is more than most take. */
const BYTES_A_LOAD = 64 * 1024;

/** A failed cell waits this many milliseconds, and twice as long after each further failure. */
const FIRST_RETRY_WAIT = 500;
const LONGEST_RETRY_WAIT = 8000;

/** Cells that are no longer wanted may fill this share of the memory budget. The rest is room for new ones. */
const CACHE_SHARE = 0.75;

/** The most cells that expire in one eviction. It spreads the work when a whole region ages at once. */
const MAX_EXPIRED = 128;

/** A cell that has been meshed, and holds what its upload needs until it is released. */
export interface MeshedCell {
  /** Returns the cell's size in bytes, or undefined if the mesh is outdated and the cell must be loaded again. */
  upload(): number | undefined;
  release(): void;
}

/** Does the work that the scheduler orders, and is told of the results. */
export interface SchedulerHost {
  now(): number;
  load(cell: Cell): Promise<MeshedCell>;
  unload(cell: Cell): void;
  /** The memory of what is loaded and freed along with cells, such as models. */
  contentBytes(): number;
  /** Called before the cell's `MeshedCell` is released. */
  onResident(cell: Cell): void;
  onError(error: unknown): void;
  /** Asks for `run` to be called soon. */
  wake(): void;
}

/** The one priority queue of streaming. It moves cells through their states, within the budgets of time and memory. */
export class Scheduler {
  /** The memory that resident cells take, without the content that they hold. */
  cellBytes = 0;
  /** The total cost of the cells in flight. */
  costInFlight = 0;
  /** Increases whenever a cell becomes resident or is unloaded. */
  version = 0;
  private readonly queue: Record<Priority, CellRequest[]> = { awaited: [], visible: [], turning: [], moving: [] };
  /** The cells in flight, in the order in which they started. The value is undefined until the cell is meshed. */
  private readonly inFlight = new Map<Cell, MeshedCell | undefined>();
  private readonly residents = new Set<Cell>();
  /** What is left of this frame's uploads, in loads. A large cell can overdraw them, and the next frame pays. */
  private uploadsLeft = 0;

  constructor(
    private readonly settings: StreamSettings,
    private readonly host: SchedulerHost,
  ) {}

  get resident(): ReadonlySet<Cell> {
    return this.residents;
  }

  /** All the memory that counts towards the budget. */
  get bytes(): number {
    return this.cellBytes + this.host.contentBytes();
  }

  get hasWork(): boolean {
    return this.inFlight.size > 0 || this.someRequest(({ cells }) => cells.size > 0);
  }

  residentOrInFlight(): Cell[] {
    return [...this.residents, ...this.inFlight.keys()];
  }

  isQueued(cell: Cell): boolean {
    return this.someRequest(({ cells }) => cells.has(cell));
  }

  /** Replaces the requests of one priority. Cells that are already in flight go on. */
  replace(priority: Priority, requests: CellRequest[]): void {
    this.queue[priority] = requests;
  }

  /** Loads cells as fast as possible, with or without frames. Resolves when none of them is left to come. */
  wait(request: CellRequest, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (request.cells.size === 0) return Promise.resolve();
    const { queue } = this;
    return new Promise((resolve, reject) => {
      const end = (settle: () => void): void => {
        queue.awaited = queue.awaited.filter((other) => other !== awaited);
        signal.removeEventListener('abort', abort);
        settle();
      };
      const abort = (): void => end(() => reject(signal.reason));
      const awaited: CellRequest = {
        ...request,
        onDone: (cell) => {
          request.onDone?.(cell);
          if (request.cells.size === 0) end(resolve);
        },
        onError: (error) => end(() => reject(error)),
      };
      signal.addEventListener('abort', abort);
      queue.awaited = [...queue.awaited, awaited];
      this.host.wake();
    });
  }

  /** Renews the uploads, for a frame that lasted as long as `frames` frames at 60 Hz. */
  beginFrame(frames: number): void {
    this.uploadsLeft = Math.min(this.uploadsLeft, 0) + frames * this.settings.loadsPerFrame;
  }

  /** Takes from this frame's uploads, and returns false if there are none left. */
  spendUploads(cost: number): boolean {
    if (this.uploadsLeft <= 0) return false;
    this.uploadsLeft -= cost;
    return true;
  }

  /** Uploads the meshed cells of some leaves, as far as the budget allows. Returns whether there were any. */
  uploadLeaves(leaves: ReadonlySet<number>): boolean {
    const { version } = this;
    for (const [cell, meshed] of this.inFlight)
      if (meshed && leaves.has(cell.leaf) && this.spendUploads(cell.cost)) this.upload(cell, meshed);
    return this.version !== version;
  }

  /** Uploads and starts what the budgets allow. `hasTime` is asked before each step of the lowest priority. */
  run(hasTime: () => boolean): void {
    // No frame may come while a promise waits, and meshed cells must not block the loads that it waits for.
    if (this.queue.awaited.length > 0)
      for (const [cell, meshed] of this.inFlight) if (meshed) this.upload(cell, meshed);
    for (const priority of PRIORITIES) {
      const mayStep = priority === 'moving' ? hasTime : always;
      for (const [cell, meshed] of this.inFlight) {
        // A cell that no request holds any more has the lowest priority.
        if (!meshed || (priority !== 'moving' && !this.queue[priority].some(({ cells }) => cells.has(cell)))) continue;
        if (!mayStep() || !this.spendUploads(cell.cost)) break;
        this.upload(cell, meshed);
      }
      for (const request of this.queue[priority]) this.startCells(request, priority, mayStep);
    }
  }

  /** Records that a resident cell has been meshed again, and has grown or shrunk. */
  resize(cell: Cell, growth: number): void {
    cell.bytes += growth;
    this.cellBytes += growth;
  }

  /**
   * Unloads the cells that are not in `wanted`, least recently wanted first. They go after `unloadDelay`, or sooner
   * when memory is short.
   */
  evict(wanted: Iterable<Cell>): void {
    const { memoryBudget, unloadDelay } = this.settings;
    const now = this.host.now();
    for (const cell of wanted) cell.wantedAt = now;
    const isShort = (): boolean => this.bytes > CACHE_SHARE * memoryBudget;
    const hasExpired = ({ wantedAt }: Cell): boolean => now - wantedAt > unloadDelay;
    const spare = [...this.residents].filter((cell) => cell.wantedAt < now && (isShort() || hasExpired(cell)));
    let expired = 0;
    for (const cell of spare.sort((a, b) => a.wantedAt - b.wantedAt || Number(a.isRoot) - Number(b.isRoot))) {
      if (!isShort() && !(hasExpired(cell) && expired++ < MAX_EXPIRED)) break;
      this.unload(cell);
    }
  }

  dispose(): void {
    for (const priority of PRIORITIES) this.queue[priority] = [];
    for (const cell of this.inFlight.keys()) this.endFlight(cell);
    for (const cell of this.residents) this.unload(cell);
  }

  private someRequest(test: (request: CellRequest) => boolean): boolean {
    return PRIORITIES.some((priority) => this.queue[priority].some(test));
  }

  private startCells(request: CellRequest, priority: Priority, mayStep: () => boolean): void {
    const isPrefetch = priority === 'turning' || priority === 'moving';
    const maxInFlight = isPrefetch ? PREFETCH_SHARE * MAX_IN_FLIGHT : MAX_IN_FLIGHT;
    for (const cell of request.cells) {
      if (cell.isInFlight) continue;
      const isBackingOff = priority !== 'awaited' && cell.retry && cell.retry.at > this.host.now();
      if (isBackingOff || this.bytes >= request.byteLimit) {
        request.cells.delete(cell);
        request.onDone?.(cell);
        continue;
      }
      const mayOverrun = this.bytes + BYTES_A_LOAD * this.costInFlight >= request.byteLimit;
      if (this.costInFlight >= maxInFlight || mayOverrun || !mayStep()) return;
      void this.load(cell);
    }
  }

  private async load(cell: Cell): Promise<void> {
    cell.state = 'loading';
    this.inFlight.set(cell, undefined);
    this.costInFlight += cell.cost;
    try {
      const meshed = await this.host.load(cell);
      if (!this.inFlight.has(cell)) return meshed.release();
      cell.state = 'meshed';
      this.inFlight.set(cell, meshed);
    } catch (error) {
      if (this.inFlight.has(cell)) this.fail(cell, error);
    }
    this.host.wake();
  }

  private upload(cell: Cell, meshed: MeshedCell): void {
    const bytes = meshed.upload();
    if (bytes === undefined) return this.endFlight(cell);
    Object.assign(cell, { state: 'resident', bytes, wantedAt: this.host.now(), retry: undefined });
    cell.uploads++;
    this.residents.add(cell);
    this.cellBytes += bytes;
    this.version++;
    this.host.onResident(cell);
    this.endFlight(cell);
    for (const priority of PRIORITIES)
      for (const request of this.queue[priority]) if (request.cells.delete(cell)) request.onDone?.(cell);
  }

  private fail(cell: Cell, error: unknown): void {
    this.endFlight(cell);
    const wait = cell.retry ? Math.min(2 * cell.retry.wait, LONGEST_RETRY_WAIT) : FIRST_RETRY_WAIT;
    cell.state = 'failed';
    cell.retry = { wait, at: this.host.now() + wait };
    const waiting = this.queue.awaited.filter(({ cells }) => cells.has(cell));
    for (const request of waiting) request.onError?.(error);
    if (waiting.length === 0) this.host.onError(error);
  }

  private endFlight(cell: Cell): void {
    this.inFlight.get(cell)?.release();
    if (this.inFlight.delete(cell)) this.costInFlight -= cell.cost;
    if (cell.isInFlight) cell.state = 'unloaded';
  }

  private unload(cell: Cell): void {
    if (!this.residents.delete(cell)) return;
    cell.state = 'unloaded';
    this.cellBytes -= cell.bytes;
    this.version++;
    this.host.unload(cell);
  }
}

const always = (): boolean => true;
