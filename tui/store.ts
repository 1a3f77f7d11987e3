/** State that lives outside React, since it outlasts a component or changes faster than it is drawn. */
export class Store<State extends object> {
  #state: State;
  readonly #listeners = new Set<() => void>();

  constructor(state: State) {
    this.#state = state;
  }

  readonly get = (): State => this.#state;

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
    this.#state = { ...this.#state, ...change };
  }
}
