const MAX_LINE_CHARS = 500;
const MAX_PAGE_BYTES = 24_000;
const NEAR_ROWS = 40;
const LOCK_FILE = /\/([^/]*\.lock|[^/]*-lock\.(json|yaml)|go\.sum)"?$/;

/**
 * A patch with each line's number in front, since models cannot work one out from a hunk header.
 * A removed line has its number in the old file, and any other its number in the new one.
 * @param {string} patch
 * @returns {{text: string, notShown: string[]}} `notShown` names binary files and lock files.
 */
export function numberDiff(patch) {
	/** @type {string[]} */
	const lines = [];
	/** @type {string[]} */
	const notShown = [];
	let file = "";
	let isLockFile = false;
	/** @type {{old: number, new: number} | undefined} */
	let next;
	for (const whole of patch.split(/\r?\n/)) {
		const line =
			whole.length > MAX_LINE_CHARS
				? `${whole.slice(0, MAX_LINE_CHARS).toWellFormed()} […]`
				: whole;
		const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
		if (line.startsWith("diff --git ")) {
			next = undefined;
			file = line.replace(/^.* "?b\/|"$/g, "");
			isLockFile = LOCK_FILE.test(line);
			lines.push(line);
			if (!isLockFile) continue;
			notShown.push(file);
			lines.push("(a lock file: its changes are not shown)");
		} else if (isLockFile || line === "") continue;
		else if (hunk) {
			next = { old: Number(hunk[1]), new: Number(hunk[2]) };
			lines.push(line);
		} else if (!next) {
			if (line.startsWith("Binary files ")) notShown.push(file);
			if (!/^(index|---|\+\+\+) /.test(line)) lines.push(line);
		} else if (line.startsWith("\\")) lines.push(line);
		else {
			const number = line.startsWith("-") ? next.old : next.new;
			if (!line.startsWith("+")) next.old++;
			if (!line.startsWith("-")) next.new++;
			lines.push(`${number} ${line}`);
		}
	}
	return { text: lines.join("\n"), notShown };
}

/**
 * As many whole lines as a prompt can carry.
 * @param {string} text
 */
export function firstPage(text) {
	const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_PAGE_BYTES));
	return read === text.length ? text : text.slice(0, text.lastIndexOf("\n", read) + 1);
}

/**
 * The part of a numbered diff that is nearest to a place, with its file's heading. It is empty if
 * the change leaves that file alone.
 * @param {string} text
 * @param {{file: string, line: number}} place
 */
export function diffAround(text, { file, line }) {
	const section = text
		.split(/^(?=diff --git )/m)
		.map((part) =>
			part
				.replace(/\n\n.*/s, "")
				.trimEnd()
				.split("\n"),
		)
		.find(([heading = ""]) => heading.endsWith(` b/${file}`) || heading.includes(` a/${file} b/`));
	const [heading, ...rows] = section ?? [];
	const distances = rows.map((row) => Math.abs(Number(/^\d+/.exec(row)?.[0] ?? Infinity) - line));
	const at = distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity));
	return [heading, ...rows.slice(Math.max(0, at - NEAR_ROWS), at + NEAR_ROWS)].join("\n");
}
