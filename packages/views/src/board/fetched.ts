import { messageOf } from "@piw/engine/internal";

/** A result that arrives later. The last one stays on show while the next is fetched. */
export interface Fetched<T> {
	value?: T;
	problem?: string;
}

/** Gives what is known now, and loads it again whenever `stamp` is new. */
export type Fetcher<T> = (stamp: string, load: () => Promise<T>) => Fetched<T>;

export function createFetcher<T>(onLoad: () => void): Fetcher<T> {
	let known: Fetched<T> = {};
	let loadedAt: string | undefined;
	let isBusy = false;
	return (stamp, load) => {
		if (isBusy || loadedAt === stamp) return known;
		[loadedAt, isBusy] = [stamp, true];
		load()
			.then(
				(value) => ({ value }),
				(error: unknown) => ({ problem: messageOf(error) }),
			)
			.then((outcome) => {
				[known, isBusy] = [outcome, false];
				onLoad();
			});
		return known;
	};
}
