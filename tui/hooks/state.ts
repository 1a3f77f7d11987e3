import { useState, useSyncExternalStore } from "react";
import { Store } from "../store.ts";

export function useStore<State extends object>(store: Store<State>): State {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** A component's own state. Keys that arrive together get no render in between, so they read it from the store. */
export function useOwnStore<State extends object>(initial: State): [State, Store<State>] {
  const [store] = useState(() => new Store(initial));
  return [useStore(store), store];
}
