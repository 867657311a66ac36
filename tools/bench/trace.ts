/** The part of Chromium's trace format that is used here. Times are in microseconds. */
export interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  /** The CPU time that the event took. Very short tasks have none. */
  tdur?: number;
  /** The thread's CPU clock when the event began. */
  tts?: number;
  args?: { data?: { message?: string } };
}

/** The CPU time of one frame, in milliseconds. */
export interface FrameCost {
  all: number;
  /** The part from the mark `frame` to the mark `culled`. */
  culling: number;
}

export const TRACE_CATEGORIES = ['devtools.timeline', 'disabled-by-default-devtools.timeline'];

/**
 * Adds up the CPU time of the page's main thread in each frame: the task that left the mark `frame` with
 * `console.timeStamp`, and every task from there to the next such one, so replies and garbage collection count too.
 */
export function frameCosts(events: TraceEvent[]): FrameCost[] {
  const inOrder = events.toSorted((a, b) => a.ts - b.ts);
  const [marks, culled] = ['frame', 'culled'].map((label) =>
    inOrder.filter(({ name, args }) => name === 'TimeStamp' && args?.data?.message === label),
  );
  const frames = marks.map(({ tts = 0 }, frame) => ({ all: 0, culling: ((culled[frame]?.tts ?? tts) - tts) / 1000 }));
  let [begun, busyUntil] = [0, 0];
  for (const { name, pid, tid, ts, dur = 0, tdur = dur } of inOrder) {
    if (name !== 'RunTask' || pid !== marks[0]?.pid || tid !== marks[0].tid || ts < busyUntil) continue;
    busyUntil = ts + dur;
    while (begun < marks.length && marks[begun].ts <= busyUntil) begun++;
    if (begun > 0) frames[begun - 1].all += tdur / 1000;
  }
  // The last frame is dropped, because no mark says where it ends.
  return frames.slice(0, -1);
}
