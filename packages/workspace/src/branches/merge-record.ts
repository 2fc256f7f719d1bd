import { blobOf } from "../git/changes.ts";
import { type GitPlace, git } from "../git/git.ts";
import { commitTree, emptyTree, readCommit, updateRefs } from "../git/repository.ts";
import { runRef } from "./refs.ts";

// Merging a change into a file that already has it can conflict, or add its lines a second time.
// So each apply notes which two blobs went into each merged one. The notes are the message of a
// commit: one "MERGED OURS THEIRS" a line. They name content, so they hold wherever a file ends up.

export interface FileMerge {
	run: string;
	/** Entries, as in a `Change`. */
	merged: string;
	ours: string;
	theirs: string;
}

export async function recordMerges(place: GitPlace, merges: FileMerge[]): Promise<void> {
	for (const [run, ofRun] of Map.groupBy(merges, (merge) => merge.run)) {
		const notes = ofRun.map(({ merged, ours, theirs }) => [merged, ours, theirs].map(blobOf));
		const message = `Merged files\n\n${notes.map((note) => note.join(" ")).join("\n")}`;
		const last = await readCommit(place, runRef(run, "merges"));
		const commit = await commitTree(place, await emptyTree(place), [last], message);
		await updateRefs(place, [`update ${runRef(run, "merges")} ${commit.id}`]);
	}
}

/** Gives a test of whether `entry` was made from `ingredient` by recorded merges. */
export async function readMerges(
	place: GitPlace,
): Promise<(entry: string, ingredient: string) => boolean> {
	const log = await git(place, ["rev-list", "--format=%b", `--glob=${runRef("*", "merges")}`]);
	const notes = Map.groupBy(log.matchAll(/^(\w{40,}) (\w+) (\w+)$/gm), (note) => note[1]);
	const lineages = new Map<string, Set<string>>();
	return (entry, ingredient) => {
		let lineage = lineages.get(entry);
		if (!lineage) {
			lineage = new Set([blobOf(entry)]);
			for (const blob of lineage) {
				for (const note of notes.get(blob) ?? []) for (const id of note.slice(2)) lineage.add(id);
			}
			lineages.set(entry, lineage);
		}
		// The same blob under another mode is a change that is still to be made.
		return blobOf(entry) !== blobOf(ingredient) && lineage.has(blobOf(ingredient));
	};
}
