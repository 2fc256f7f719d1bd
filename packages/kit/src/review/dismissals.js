import { ProjectFiles } from "../quotes/project-files.js";

export const DISMISSALS_FILE = ".pi/dismissed-findings.txt";

/** @typedef {{id: string, reason: string}} Dismissal */

const ENTRY = /^(?:[-*]\s+)?[`"']?(finding-[\da-f]{8}(?:-\d+)?)\b[`"']?[\s:,#-]*(.*)$/is;

/**
 * Reads a commit and never the working tree, so that a change cannot dismiss its own findings.
 * @param {import("../quotes/project-files.js").Project} project
 * @param {string | undefined} commit
 * @returns {Promise<{dismissals: Dismissal[], notes: string[]}>}
 */
export async function readDismissals(project, commit) {
	const content = (commit && (await new ProjectFiles(project, commit).read(DISMISSALS_FILE))) || "";
	if (content.includes("\0")) {
		return { dismissals: [], notes: [`${DISMISSALS_FILE} was not read. Save it as UTF-8.`] };
	}
	/** @type {Map<string, Dismissal>} */
	const byId = new Map();
	const unread = [];
	for (const [at, line] of content.split(/\r\n?|\n/).entries()) {
		const [, id, reason = ""] = ENTRY.exec(line.trim()) ?? [];
		if (id) byId.set(id.toLowerCase(), { id: id.toLowerCase(), reason });
		else if (!/^(#|$)/.test(line.trim())) unread.push(at + 1);
	}
	const where = `line ${unread.slice(0, 10).join(", ")}`;
	const note = `${DISMISSALS_FILE}, ${where}: a line must start with a finding's id, or with #.`;
	return { dismissals: [...byId.values()], notes: unread.length > 0 ? [note] : [] };
}

/**
 * Each dismissal covers one finding: the one with its id, or else the mildest that quotes its line.
 * So a second defect on that line is still reported.
 * @template {{id: string}} Finding
 * @param {Map<Finding, string[]>} lineIds Mildest first.
 * @param {Dismissal[]} dismissals
 * @returns {Map<Finding, string>} The reasons.
 */
export function matchDismissals(lineIds, dismissals) {
	const findings = [...lineIds.keys()];
	/** @type {Map<Finding, string>} */
	const reasons = new Map();
	const unused = dismissals.filter(({ id, reason }) => {
		const own = findings.find((finding) => finding.id === id);
		if (own) reasons.set(own, reason);
		return !own;
	});
	for (const { id, reason } of unused) {
		const lineId = id.split("-", 2).join("-");
		const near = findings.find((one) => !reasons.has(one) && lineIds.get(one)?.includes(lineId));
		if (near) reasons.set(near, reason);
	}
	return reasons;
}
