type Listener<Event> = (event: Event) => void;

/** Typed events. `Events` maps each event's name to what its listeners are given. */
export class Emitter<Events> {
  // Lists are replaced and never changed, so a listener may add or remove listeners while it is called.
  private listeners: { [Type in keyof Events]?: readonly Listener<Events[Type]>[] } = {};

  /** Returns a function that stops listening. */
  on<Type extends keyof Events>(type: Type, listener: Listener<Events[Type]>): () => void {
    this.listeners[type] = [...(this.listeners[type] ?? []), listener];
    return () => this.off(type, listener);
  }

  off<Type extends keyof Events>(type: Type, listener: Listener<Events[Type]>): void {
    this.listeners[type] = this.listeners[type]?.filter((other) => other !== listener);
  }

  hasListeners(type: keyof Events): boolean {
    return Boolean(this.listeners[type]?.length);
  }

  /** As with DOM events, a listener that throws is an uncaught error, and stops neither the others nor the caller. */
  emit<Type extends keyof Events>(type: Type, event: Events[Type]): void {
    const listeners = this.listeners[type];
    if (!listeners) return;
    for (const listener of listeners) {
      try {
        listener(event);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  clear(): void {
    this.listeners = {};
  }
}
