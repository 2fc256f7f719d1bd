/** What `make` gave for this key before, unless that failed. */
export function once<K, V>(
	known: Pick<Map<K, Promise<V>>, "get" | "delete"> & { set(key: K, value: Promise<V>): unknown },
	key: K,
	make: () => Promise<V>,
): Promise<V> {
	const value = known.get(key) ?? make();
	known.set(key, value);
	value.catch(() => known.delete(key));
	return value;
}
