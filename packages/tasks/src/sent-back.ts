import type { JsonValue } from "@piw/engine/internal";
import { branchOf } from "@piw/workspace/internal";
import type { StageTaskOutput } from "./output/result.ts";
import type { Changes } from "./place/place.ts";
import { joinUpstreams, type Upstream } from "./place/upstream.ts";

/** How a finished task goes on once a message has sent it back to work. */
interface SentBack {
	conversation: string;
	upstream: Upstream;
	/** Its earlier changes are on the branch that it has now. */
	hasBranch: boolean;
	/** What it changed before and after the message, less the branches that were `lost`. */
	together(later: Changes, lost: readonly string[]): Changes;
}

/** Undefined without a result that has a stored conversation. The task then starts afresh. */
export function sentBack(
	result: JsonValue | undefined,
	{ runId, owner, upstream }: { runId: string; owner: string; upstream: Upstream },
): SentBack | undefined {
	const {
		conversation,
		worktree,
		branches = [],
		edits,
		editedInPlace,
	}: Partial<StageTaskOutput> = Object(result);
	if (!conversation) return undefined;
	const hasBranch = worktree?.branch === branchOf(runId, owner);
	const { path: _path, ...left } = worktree ?? { path: "", branch: "" };
	const earlier =
		worktree && !hasBranch
			? [...branches, { ...left, key: `earlier-${branches.length + 1}` }]
			: branches;
	return {
		conversation,
		hasBranch,
		upstream: joinUpstreams([upstream, { changes: earlier, inPlace: [] }]),
		together(later, lost) {
			const [from, between] = edits?.trees ?? [];
			const [next, to] = later.edits?.trees ?? [];
			const both = edits &&
				later.edits && {
					at: later.edits.at,
					files: { ...edits.files, ...later.edits.files },
					...(from && to && between === next && { trees: [from, to] as [string, string] }),
				};
			const all = [
				...new Map(
					[
						...earlier.filter(({ branch }) => !lost.includes(branch)),
						...(later.branches ?? []),
					].map((one) => [one.branch, one]),
				).values(),
			];
			return {
				...(edits && { edits }),
				...(editedInPlace && { editedInPlace }),
				...later,
				...(both && { edits: both }),
				...(all.length > 0 && { branches: all }),
			};
		},
	};
}
