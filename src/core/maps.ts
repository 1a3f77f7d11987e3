/** Adds a value to the list under `key`, which it starts if there is none. */
export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** Computes the value of each key once, even if it is undefined. */
export function memoize<V, K = string>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, value = compute(key));
    return value as V;
  };
}
