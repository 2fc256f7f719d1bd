import { markdown, required } from "@piw/workflows/kit";
import { runAndRestore } from "./test-command.mjs";

const { code, codeBlock, count, document, list, section, text } = markdown;

/**
 * @typedef {{branch: string, status: string, conflicts: string[]}} Merge
 * @typedef {{path: string, env: Record<string, string>, combined: Merge[], outdatedDependencies: string[]}} Worktree
 * @typedef {import("./test-command.mjs").Place & {worktree?: Worktree}} More
 * @typedef {import("@piw/workflows/kit").Call<undefined, More>} Call
 */

/**
 * What became of each file. Git says whether it changed, whatever its editor reported.
 * @param {Call} call
 */
function outcomes(call) {
	const { files } = /** @type {import("./list-files.mjs").Listing} */ (
		required(call, "list-files")
	);
	const { sourceStatuses, worktree } = call.context;
	const combined = new Map(worktree?.combined.map((one) => [one.branch, one]));
	// A fan-out's tasks come in the order of its items.
	const edits = sourceStatuses.filter(({ stageId }) => stageId === "edit");
	return files.map(({ path }, index) => {
		const { source = "", branch = "" } = edits[index] ?? {};
		const edit = /** @type {{outcome: string, digest: string} | undefined} */ (
			call.sources[source]
		);
		const merge = combined.get(branch);
		if (!edit) return { path, outcome: "failed", note: "Its task did not finish." };
		if (merge?.status === "conflict" || merge?.status === "missing") {
			const why =
				merge.status === "missing" ? "is gone" : `conflicts in ${merge.conflicts.join(", ")}`;
			return { path, outcome: "conflict", note: `Not tested: its branch \`${branch}\` ${why}.` };
		}
		if (edit.outcome === "changed" && !branch && worktree) {
			return { path, outcome: "needs_human", note: "Its editor reported a change, but made none." };
		}
		const outcome = edit.outcome === "unchanged" && branch ? "changed" : edit.outcome;
		return { path, outcome, note: edit.digest };
	});
}

/**
 * Tests the editors' combined changes, and fails the run if the tests fail.
 * @param {Call} call
 */
export default async function runTests(call) {
	const { context } = call;
	const { testCommand } = /** @type {{testCommand: string}} */ (context.input);
	const files = outcomes(call);
	if (!context.worktree && !context.dryRun) {
		throw new Error(
			'This stage needs "worktreeBase": "upstream", or it would test none of the changes.',
		);
	}
	const outdating = context.worktree?.outdatedDependencies ?? [];
	if (outdating.length > 0) {
		throw new Error(
			`The changes to ${outdating.join(", ")} call for other packages than you have installed, so the tests would prove nothing. Give this stage a "worktreeSetup" that installs them, and rerun.`,
		);
	}
	const test = context.worktree && (await runAndRestore(testCommand, context, context.worktree));

	const changed = files.filter(({ outcome }) => outcome === "changed");
	const unchanged = files.filter(({ outcome }) => outcome === "unchanged");
	const open = files.filter(({ outcome }) => outcome !== "changed" && outcome !== "unchanged");
	const verdict = test
		? `The tests ${test.passed ? "passed" : "failed"}.`
		: "The tests were not run.";
	const digest = `Changed ${changed.length} of ${count(files.length, "file")}, with ${open.length} left for a person. ${verdict}`;
	/** @param {typeof files} some */
	const describe = (some) => list(some.map(({ path, note }) => `${code(path)}: ${text(note)}`));
	const reportPath = await context.saveFile(
		"report.md",
		document("Migration", context, [
			`**${digest}**`,
			section("Left for a person", describe(open)),
			section("Tests", test && codeBlock(`$ ${testCommand}\n${test.output}`)),
			section("Changed", describe(changed)),
			section("Unchanged", describe(unchanged)),
		]),
	);
	if (test && !test.passed)
		throw new Error(`${digest} Every change is kept on its branch. See ${reportPath}`);
	return { digest, reportPath, changed: changed.length, unchanged: unchanged.length, open };
}
