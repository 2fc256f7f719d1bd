/** What one run of a workload reports. */
export interface Timing {
	/** The time of the whole run. For updates it is the median one's, and for turns the CPU's. */
	ms: number;
	storeBytes?: number;
	/** `PRAGMA synchronous`, read from the connection that made the commits. */
	synchronous: unknown;
}

/**
 * The shape of each function that a workload module exports. It gets an empty folder, and throws
 * if its result is wrong. Only one engine's workloads are ever loaded in a process.
 */
export type Workload<Options = unknown> = (dir: string, options: Options) => Promise<Timing>;

export interface Job {
	/** The name of an export. */
	workload: string;
	options: { size: number; [name: string]: unknown };
}

export interface Sample extends Timing {
	/** The process's peak so far. */
	peakMb: number;
}
