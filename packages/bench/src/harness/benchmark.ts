import type { Row } from "./rows.ts";

export interface Setup {
	/** Tiny sizes, one round and no peers: it shows that a benchmark runs, and measures nothing. */
	smoke: boolean;
}

export interface Benchmark {
	name: string;
	needsPeers?: boolean;
	/** Its figures stand in some other page than docs/performance.md. */
	hasOwnPage?: boolean;
	/** Rejects if a side gives a wrong result. */
	run(setup: Setup): Promise<Row[]>;
}

/** One sample of each side in each round, so that a change in the machine's load reaches them all. */
export async function inTurns<Name extends string, Sample>(
	rounds: number,
	sides: Record<Name, () => Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
	const names = Object.keys(sides) as Name[];
	const samples = {} as Record<Name, Sample[]>;
	for (let round = 0; round < rounds; round++) {
		for (const name of rotated(names, round)) {
			samples[name] ??= [];
			samples[name].push(await sides[name]());
		}
	}
	return samples;
}

/** No side always goes first. */
function rotated<T>(items: readonly T[], round: number): T[] {
	const start = round % items.length;
	return [...items.slice(start), ...items.slice(0, start)];
}
