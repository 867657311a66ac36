import type { LeafGraph } from './leaf-graph.js';

/** Loads the PVS of leaves in the background, each at most once until it is retried. */
export class PvsRequests {
  private readonly states = new Map<number, 'loading' | 'failed'>();

  constructor(
    private readonly graph: LeafGraph,
    private readonly onLoad: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Returns whether the PVS of any of these leaves is on its way. */
  request(leaves: readonly number[]): boolean {
    const { states, graph } = this;
    for (const leaf of leaves) if (!states.has(leaf) && !graph.has(leaf)) void this.load(leaf);
    return leaves.some((leaf) => states.get(leaf) === 'loading');
  }

  /** Lets the leaves that have failed be requested again. */
  retry(): void {
    for (const [leaf, state] of this.states) if (state === 'failed') this.states.delete(leaf);
  }

  private async load(leaf: number): Promise<void> {
    this.states.set(leaf, 'loading');
    try {
      await this.graph.load(leaf);
      this.states.delete(leaf);
      this.onLoad();
    } catch (error) {
      this.states.set(leaf, 'failed');
      this.onError(error);
    }
  }
}
