import { hash } from "node:crypto";
import { type GitPlace, git } from "@piw/kit";

// What a branch has gained and lost, as git tells it.

/** A commit, and the parent to compare it with. */
export type Step = { base: string; head: string };

export async function commitOf(place: GitPlace, ref: string): Promise<string | undefined> {
	const args = ["--ignore-missing", "--max-count=1", "--end-of-options", `${ref}^{commit}`, "--"];
	return (await git(place, "rev-list", ...args)).trim() || undefined;
}

/** The commits that `to` has and `from` lacks, newest first, each followed by its parents. */
async function commitsBetween(place: GitPlace, from: string, to: string): Promise<string[][]> {
	const flags = ["--topo-order", "--parents", "--min-parents=1"];
	const lines = (await git(place, "rev-list", ...flags, `${from}..${to}`, "--")).split("\n");
	return lines.filter(Boolean).map((line) => line.split(" "));
}

/**
 * The branch's own line from one tip to the next, oldest first. At a merge it takes the parent that
 * leads to the earlier tip. That is the second one when someone has pulled and then pushed.
 */
export async function stepsBetween(place: GitPlace, from: string, to: string): Promise<Step[]> {
	const commits = await commitsBetween(place, from, to);
	const descendants = new Set([from]);
	const bases = new Map<string, string | undefined>();
	for (const [head = "", ...parents] of commits.reverse()) {
		const onLine = parents.find((parent) => descendants.has(parent));
		if (onLine) descendants.add(head);
		bases.set(head, onLine ?? parents[0]);
	}
	const steps: Step[] = [];
	for (let head = to, base = bases.get(head); base; head = base, base = bases.get(head)) {
		steps.push({ base, head });
	}
	return steps.reverse();
}

/**
 * Names a change whatever its message, its parent and its line numbers. Git's own patch id would
 * also take two changes for one if they differ only in white space.
 */
export async function changeOf(place: GitPlace, { base, head }: Step): Promise<string> {
	// One that is too large to read is like no other.
	const diff = await git(place, "diff-tree", "-p", "--text", base, head).catch(() => head);
	return hash("sha256", diff.replace(/^(index|@@) .*/gm, ""), "base64url").slice(0, 16);
}

/** The changes of the newest commits that `to` has and `from` lacks, on any line. */
export async function changesBetween(
	place: GitPlace,
	from: string,
	to: string,
	limit: number,
): Promise<string[]> {
	const changes: string[] = [];
	for (const [head = "", base = ""] of (await commitsBetween(place, from, to)).slice(0, limit)) {
		changes.push(await changeOf(place, { base, head }));
	}
	return changes;
}
