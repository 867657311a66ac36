/** A pause longer than this, such as a hidden tab, counts as this long, so that nothing leaps. */
const LONGEST_FRAME_MS = 100;

/** Timestamps jitter, and a cap equal to the display's rate must not drop every other frame. */
const JITTER_MS = 2;

/** Decides which of the browser's animation frames to draw, and how much time each one stands for. */
export class FramePacer {
  private due = -Infinity;
  private last: number | undefined;
  private readonly recent: number[] = [];

  /** Whether the frame at `time` (ms) keeps to `frameCap` frames a second. 0 is no cap. */
  isDue(time: number, frameCap: number): boolean {
    return frameCap <= 0 || time >= this.due - JITTER_MS;
  }

  /** Takes the frame at `time`, and gives its length in seconds: the mean of the last `smoothing` frames. */
  take(time: number, frameCap: number, smoothing: number): number {
    const period = frameCap > 0 ? 1000 / frameCap : 0;
    // Counting from when it was due keeps the mean rate, though a cap rarely divides the display's. Stalls are not made up.
    this.due = (time - this.due < period ? this.due : time) + period;
    const { recent, last } = this;
    this.last = time;
    if (last === undefined) return 0;
    recent.push(Math.min(time - last, LONGEST_FRAME_MS));
    while (recent.length > Math.max(1, smoothing)) recent.shift();
    return recent.reduce((sum, length) => sum + length) / recent.length / 1000;
  }
}
