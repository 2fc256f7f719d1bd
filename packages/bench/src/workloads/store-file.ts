import { join } from "node:path";
import { Store } from "@piw/store-sqlite";

/** An empty store. On every side, the schema is in place before the timing starts. */
export function createStoreFile(dir: string): string {
	const path = join(dir, "state/state.sqlite");
	new Store(path).close();
	return path;
}
