/** A fan-out of which a run's limit let only some items run. */
export type Cut = { name: string; ran: number; total: number };

/** What a plan says of a limited run as it ends. This is a stored format. */
export type PilotRecord = {
	cuts: Cut[];
	/**
	 * By task key, how many tasks of the whole run each stands for, if not one. `high` takes a fan-out
	 * that follows a cut one to grow with it.
	 */
	weights: Record<string, [low: number, high: number]>;
};

export interface WholeRun {
	costUsd: number;
	tokens: number;
	durationMs: number;
}

export interface Pilot {
	/** Known once the run has completed or failed. */
	cuts: Cut[];
	/** The run without its limit, and with nothing reused, scaled from the items that ran. */
	whole?: WholeRun;
	/** The same if later fan-outs grow as much as those before them. */
	atMost?: WholeRun;
}

/** Whether a run's result may lack something because of its limit. */
export function isPartial({ status, pilot }: { status: string; pilot?: Pilot }): boolean {
	return pilot !== undefined && (pilot.cuts.length > 0 || status !== "completed");
}

export function describeCuts({ cuts }: Pick<Pilot, "cuts">): string {
	const listed = cuts
		.slice(0, 5)
		.map(({ name, ran, total }) => `${ran} of ${total} items of ${name}`);
	return listed.join(", ") + (cuts.length > listed.length ? ", and more" : "");
}

/** For the message with which a plan tells a conversation of its run's end. */
export function pilotNotice(runId: string, record: PilotRecord | undefined): string | undefined {
	if (!record?.cuts.length) return undefined;
	return `It was a pilot, and ran only ${describeCuts(record)}. For the cost of the whole: /workflow status ${runId}. To run the rest: /workflow rerun ${runId}`;
}
