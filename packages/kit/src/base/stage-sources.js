/**
 * @typedef {object} SourceStatus
 * @property {string} source Its name in `sources`.
 * @property {string} specId
 * @property {string} stageId
 * @property {string} status
 * @property {string} [lastMessage]
 * @property {string} [branch]
 *
 * @typedef {object} Context The part of a helper's context that every bundle uses.
 * @property {string} cwd
 * @property {string} task
 * @property {unknown} input
 * @property {boolean} dryRun
 * @property {boolean} interim
 * @property {number} leftOut
 * @property {AbortSignal} signal
 * @property {SourceStatus[]} sourceStatuses
 * @property {(name: string, text: string) => Promise<string>} saveFile
 * @property {(value: unknown) => Promise<void>} remember
 * @property {() => Promise<unknown>} recall
 */

/**
 * @template [Options=undefined]
 * @template [More={}]
 * @typedef {{sources: Record<string, unknown>, options: Options, context: Context & More}} Call
 */

/** @typedef {Pick<Call, "sources" | "context">} Upstream */

/**
 * The completed tasks of some stages. Their controls have passed those stages' schemas.
 * @param {Upstream} call
 * @param {string[]} stageIds
 * @returns {{key: string, control: unknown}[]}
 */
export function completed({ sources, context }, stageIds) {
	return context.sourceStatuses
		.filter(({ stageId, status }) => stageIds.includes(stageId) && status === "completed")
		.map(({ specId, source }) => ({ key: specId, control: sources[source] }));
}

/**
 * The control of a stage that even a `partial` helper cannot do without. Throwing skips the
 * agents that follow, so that nothing is spent on a run that has no input.
 * @param {Upstream} call
 * @param {string} stageId
 * @returns {unknown}
 */
export function required({ sources }, stageId) {
	if (sources[stageId] === undefined) throw new Error(`${stageId} did not complete.`);
	return sources[stageId];
}

/**
 * The sources that did not complete. Error texts are left out: they vary between runs, and would
 * keep later tasks from being reused.
 * @param {Upstream} call
 * @returns {string[]}
 */
export function unfinished({ context }) {
	return context.sourceStatuses
		.filter(({ status }) => status !== "completed")
		.map(({ specId }) => specId);
}

/**
 * The run's input. A misspelt key is refused, or the run would do something else in silence.
 * @param {Pick<Context, "input">} context
 * @param {string[]} keys
 * @returns {Record<string, unknown>}
 */
export function readInput({ input }, keys) {
	const known = `This workflow takes: ${keys.join(", ")}.`;
	if (typeof input !== "object" || input === null || Array.isArray(input)) {
		throw new Error(`The input must be a JSON object. ${known}`);
	}
	const stray = Object.keys(input).find((key) => !keys.includes(key));
	if (stray !== undefined)
		throw new Error(`The input has no key ${JSON.stringify(stray)}. ${known}`);
	return { ...input };
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {string[]}
 */
export function readPaths(value, name) {
	const paths = [value ?? []].flat();
	if (paths.every((path) => typeof path === "string" && path !== ""))
		return /** @type {string[]} */ (paths);
	throw new Error(`input.${name} must be a list of paths, such as ["src"].`);
}

/**
 * What is the same in the ways that a model repeats an id: `claim-007`, `Claim 7`, `CLAIM_007`.
 * @param {string} id
 */
export function idKey(id) {
	const parts = id.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
	return parts.map((part) => part.replace(/^0+(?=\d)/, "")).join("-");
}

/**
 * An id that sorts, and that is also its task's name in a fan-out.
 * @param {string} kind
 * @param {number} index From 0.
 */
export function serialId(kind, index) {
	return `${kind}-${String(index + 1).padStart(3, "0")}`;
}
