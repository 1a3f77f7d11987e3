import { useState, useSyncExternalStore } from "react";

/** State that lives outside React, since it outlasts a component or changes faster than it is drawn. */
export class Store<State extends object> {
  readonly #listeners = new Set<() => void>();

  constructor(private state: State) {}

  readonly get = (): State => this.state;

  readonly subscribe = (listener: () => void): () => void => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  update(change: Partial<State> = {}): void {
    this.updateQuietly(change);
    for (const listener of this.#listeners) listener();
  }

  /** It shows when something else causes a redraw. */
  updateQuietly(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
  }
}

export function useStore<State extends object>(store: Pick<Store<State>, "get" | "subscribe">): State {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** A component's own state. Keys that arrive together get no render in between, so they read it from the store. */
export function useOwnStore<State extends object>(initial: State): [State, Store<State>] {
  const [store] = useState(() => new Store(initial));
  return [useStore(store), store];
}
