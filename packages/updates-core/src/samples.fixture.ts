export const START_MS = Date.UTC(2030, 0, 31, 9);

export const dateAt = (seconds: number) => new Date(START_MS + Math.round(seconds * 1000));
export const timeAt = (seconds: number) => dateAt(seconds).toISOString();

/** Running progress out of 1,000 rows. A field set to undefined is left out. */
export function progress(fields = {}) {
	const data = { schema: "pi-workflows.progress.v1", status: "running", total: 1000, unit: "rows" };
	return JSON.parse(JSON.stringify({ ...data, ...fields }));
}

export function sample(seconds: number, completed?: number, fields = {}) {
	return { at: timeAt(seconds), data: progress({ completed, ...fields }) };
}

/** One sample a minute. `fields` go to the last. */
export function minutely(counts: (number | undefined)[], fields = {}) {
	return counts.map((count, n) => sample(n * 60, count, n === counts.length - 1 ? fields : {}));
}

export function record(seq: number, fields = {}) {
	const ids = { updateId: `u${seq}`, runId: "run", nodeId: "node", attemptId: "attempt" };
	return { ...ids, seq, type: "progress", key: "a", ...sample(seq * 60, seq * 10), ...fields };
}

export function thrownBy(act: () => unknown) {
	try {
		act();
	} catch (error) {
		return error;
	}
	throw new Error("Nothing was thrown.");
}
