import { code } from "./markdown.js";
import { idKey } from "./stage-sources.js";

/**
 * @typedef {object} RowAudit
 * @property {string[]} missing Ids that their verifier gave no row for.
 * @property {string[]} duplicate Ids that got several rows. None of those rows is used.
 * @property {{task: string, id: string}[]} invalid Rows for an id that the task was not given.
 */

/**
 * Joins verifiers' rows to what they were asked about. A verifier speaks only for its own ids.
 * @template {{id: string}} Row
 * @param {Map<string, string>} taskOf The key of the task that was given each id.
 * @param {{key: string, rows: Row[]}[]} answers
 * @returns {{rowOf: Map<string, Row>, audit: RowAudit}}
 */
export function joinRows(taskOf, answers) {
	/** @type {Map<string, Row>} */
	const rowOf = new Map();
	/** @type {Set<string>} */
	const duplicate = new Set();
	/** @type {RowAudit["invalid"]} */
	const invalid = [];
	const ids = new Map([...taskOf.keys()].map((id) => [idKey(id), id]));
	for (const { key, rows } of answers) {
		for (const row of rows) {
			const id = ids.get(idKey(row.id)) ?? row.id;
			if (taskOf.get(id) !== key) invalid.push({ task: key, id: row.id });
			else if (rowOf.has(id)) duplicate.add(id);
			else rowOf.set(id, row);
		}
	}
	const missing = [...taskOf.keys()].filter((id) => !rowOf.has(id));
	for (const id of duplicate) rowOf.delete(id);
	return { rowOf, audit: { missing, duplicate: [...duplicate], invalid } };
}

/**
 * The audit's lines in a report.
 * @param {RowAudit} audit
 */
export function describeRows({ missing, duplicate, invalid }) {
	const strays = invalid.map(({ task, id }) => `${code(id)} from ${code(task)}`);
	const faults = Object.entries({ Missing: missing, Duplicate: duplicate, Invalid: strays })
		.filter(([, ids]) => ids.length > 0)
		.map(([kind, ids]) => `${kind} verifier rows: ${ids.join(", ")}`);
	return faults.length > 0 ? faults : ["Missing, duplicate or invalid verifier rows: none"];
}
