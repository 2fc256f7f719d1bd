import { join, relative } from "node:path";
import type { Attempt, EarlierResult, Task, TaskDefinition } from "@piw/engine/internal";
import type { TaskHost } from "./agent-task.ts";
import type { CommandResult, CompiledCommand } from "./command/options.ts";
import { checkCommands, commandFailed, describeExit, runCommandIn } from "./command/run.ts";
import type { StageTaskOutput } from "./output/result.ts";
import { leftOutOf, type PlaceOptions, type Workplace, workIn } from "./place/place.ts";
import type { Standpoint } from "./place/recheck.ts";
import { whyWritesStay } from "./place/remote.ts";
import type { Identity } from "./reuse.ts";
import { hashOf } from "./values/hash.ts";

/** A command that may run. Its tasks' controls are `CommandResult`s. */
export interface PreparedCommand {
	definition: Pick<TaskDefinition, "timeoutMs">;
	identity: Identity;
	/** For a plan's `hash`, in place of `recheck.from`. */
	check(standpoint: () => Standpoint): (earlier: EarlierResult) => Promise<string | undefined>;
	run(task: Task, attempt: Attempt, options: PlaceOptions): Promise<StageTaskOutput>;
}

/** What is left of a result without its timings, and without the order that they decide. */
function gistOf({ exitCode, output }: CommandResult): string {
	return hashOf([
		exitCode,
		output
			.replace(/\d[\d.,]*/g, "0")
			.split("\n")
			.sort(),
	]);
}

/** What a command found in its worktree. With changes left out, it proves nothing of the whole. */
function startOf({ cwd, worktree }: Workplace): Partial<CommandResult> {
	if (!worktree) return {};
	const { path, combined, outdatedDependencies } = worktree;
	const left = leftOutOf({ worktree });
	const files = combined.flatMap((one) => (left.includes(one) ? [] : one.files));
	return {
		changedFiles: [...new Set(files)].map((file) => relative(cwd, join(path, file))).sort(),
		...(left.length > 0 && { ok: false, leftOut: left.map(({ key }) => key) }),
		...(outdatedDependencies.length > 0 && { outdatedDependencies }),
	};
}

/** Call `checkCommands` before the run starts, if it is known to have commands. */
export function prepareCommand(host: TaskHost, spec: CompiledCommand): PreparedCommand {
	const { maxRuntimeMs, follows, progress, reuse, ...traits } = spec;
	/** Earlier results of this command on the same files, by their gist. */
	const earlierOnes = new Map<string, StageTaskOutput>();
	return {
		definition: { timeoutMs: maxRuntimeMs },
		identity: [hashOf(traits), ""],
		check: (standpoint) => async (earlier) => {
			const why = await host.recheck.from(standpoint)(earlier);
			const output = earlier.output as StageTaskOutput;
			const result = output.control as CommandResult;
			if (why || (result.ok && reuse !== false)) return why;
			// Later tasks have edited the files that it failed on, so it cannot be tried on those again.
			if (!result.ok && reuse !== false && !(await host.recheck.isExact(earlier, standpoint())))
				return undefined;
			// A failure may have come from something that is not recorded, such as a missing package.
			if (!result.ok) earlierOnes.set(gistOf(result), output);
			return result.ok ? "it is marked not to be reused" : "it failed, so it is tried again";
		},
		async run(task, attempt, options) {
			await checkCommands(host, spec.writable);
			const where = {
				owner: task.taskId,
				placement: spec,
				dir: spec.cwd,
				canWrite: true,
				travel: { hasShell: true, stays: whyWritesStay(spec.writable) },
				isScratch: !spec.keepChanges,
				records: {},
				...options,
			};
			attempt.saveArtifact("task.md", spec.command);
			const [result, changes] = await workIn(host, attempt, where, async (place, guard) => {
				const ran = await runCommandIn(host, { task, attempt, place, guard }, spec);
				const result = { ...ran, ...startOf(place) };
				if (!result.ok && !spec.allowFailure) throw commandFailed(spec.command, result);
				return result;
			});
			const digest = describeExit(spec.command, result);
			const control = { schema: "shell-result-v1", digest, ...result };
			// The same failure keeps its words, so that the work which answered it is not done again.
			const { control: same } = earlierOnes.get(gistOf(result)) ?? { control };
			return { control: same, analysis: digest, refs: [], ...changes };
		},
	};
}
