import type { AgentOptions, Attempt, Task } from "@piw/engine";
import { type AgentWork, canWrite } from "../compile/compiled.ts";
import { createStandIn } from "../dry-run/stand-in.ts";
import { hashOf } from "../hash.ts";
import { compileContract } from "../output/contract.ts";
import { createPartialScanner } from "../output/partial.ts";
import type { Sections } from "../output/sections.ts";
import { dataOf } from "../plan/result.ts";
import type { StageRun } from "../plan/stage-run.ts";
import { hostTools, workerSettings } from "./agent-settings.ts";
import { obtainAnswer } from "./answer.ts";
import type { LedgerRow } from "./artifact-read.ts";
import { createArtifactTool } from "./artifact-tool.ts";
import { clip } from "./manifest.ts";
import { type Place, type ToolGuard, workIn } from "./place.ts";
import { compilePrompt, untrusted } from "./prompt.ts";
import { createReadCheck, readsDue } from "./required-reads.ts";
import type { Step, StepOptions } from "./step.ts";
import { createUpdateTool } from "./update-tool.ts";

const MAX_REPAIRS = 2;
const MAX_LISTED_CHARS = 4000;

function watchForItems(paths: readonly string[], attempt: Attempt): AgentOptions["onText"] {
	if (paths.length === 0) return undefined;
	let current: { reply: number; scan(delta: string): void } | undefined;
	return (delta, reply) => {
		if (current?.reply !== reply) {
			// A signal is refused only when the attempt is over, and then the items no longer matter.
			const scan = createPartialScanner(
				paths,
				(found) => void attempt.signalPlan(found).catch(() => {}),
			);
			current = { reply, scan };
		}
		current.scan(delta);
	};
}

function describePlace({ worktree }: Place): string[] {
	const { combined = [], outdatedDependencies: outdated = [] } = worktree ?? {};
	const left = combined.filter(({ status }) => status === "conflict" || status === "missing");
	const rows = left.map(({ key, status, conflicts }) => ({ task: key, status, files: conflicts }));
	const list = (items: unknown[]): string =>
		untrusted(clip(JSON.stringify(items), MAX_LISTED_CHARS));
	return [
		combined.length > 0 && "Your working directory holds the changes of the tasks before yours.",
		left.length > 0 &&
			`It lacks all the changes of ${left.length} of them, which conflict with the others or are gone. Take that into account, and say so in your answer:\n${list(rows)}`,
		outdated.length > 0 &&
			`node_modules was copied from before these files changed. Install the dependencies before you trust a test:\n${list(outdated)}`,
	].filter((text) => text !== false);
}

/** Sets up an agent's tasks. Rejects if its model or one of its tools does not exist. */
export async function prepareAgent(run: StageRun, stageId: string, work: AgentWork): Promise<Step> {
	const { agent, inputs, output } = work;
	const { context } = run;
	const hosted = new Set(hostTools(run, agent).map(({ name }) => name));
	const wanted = workerSettings(run, agent, hosted);
	const neverRuns = context.dryRun || agent.block?.detail === "needs_attention";
	const resolved = neverRuns ? undefined : await run.checkAgent(wanted);
	const settings = {
		...wanted,
		model: resolved?.model,
		// The worker is told of the level that was asked for, so that it can say if the model lacks it.
		thinking: wanted.thinking ?? resolved?.thinking,
	};
	if (resolved) run.models.set(stageId, resolved.model);
	const prompt = compilePrompt(run, stageId, work);
	const contract = await compileContract(output);
	const {
		file: _file,
		pinned: _pinned,
		fallback: _fallback,
		maxRuntimeMs,
		block: _block,
		follows: _follows,
		...traits
	} = agent;

	async function converse(
		task: Task,
		attempt: Attempt,
		place: Place,
		guard: ToolGuard | undefined,
		options: StepOptions,
	): Promise<Sections> {
		const sources = run.sources.for(task);
		const reads = readsDue(context, inputs.requiredReads, sources);
		const note = [options.note, ...describePlace(place)].filter(Boolean).join("\n\n");
		const text = prompt.render({ key: task.key, sources, reads, item: dataOf(task).item, note });
		attempt.saveArtifact("task.md", text);

		// Reads prove something only about the attempt that made them.
		if (task.attempts > 1) attempt.saveArtifact("read-ledger.jsonl", "");
		const ledger: LedgerRow[] = [];
		const record = (row: LedgerRow): void => {
			ledger.push(row);
			const line = { at: new Date(context.clock.now()).toISOString(), ...row };
			attempt.appendArtifact("read-ledger.jsonl", `${JSON.stringify(line)}\n`);
		};
		const tools = hosted.size > 0 ? hostTools(run, agent) : [];
		tools.push(createUpdateTool(task, attempt));
		if (inputs.artifactAccess && sources.list.length > 0) {
			tools.push(createArtifactTool(context, sources, inputs, record));
		}
		const conversation = context.dryRun
			? createStandIn(run, task, { output, contract, reads, ledger, record })
			: await attempt.openAgent({
					settings: { ...settings, cwd: place.cwd },
					tools,
					onText: watchForItems(output.partialPaths, attempt),
					// Our own tools never touch the worktree.
					beforeTool: async (use) =>
						tools.some(({ name }) => name === use.name) ? undefined : guard?.(use),
				});
		return obtainAnswer(conversation, attempt, text, {
			output,
			contract,
			owedReads: createReadCheck(reads, sources, ledger),
			check: options.check,
			maxRepairs: context.dryRun ? 0 : MAX_REPAIRS,
		});
	}

	return {
		definition: { model: resolved?.model, timeoutMs: maxRuntimeMs },
		identity: [
			hashOf([prompt.hash, traits]),
			hashOf([settings.model, resolved?.thinking ?? wanted.thinking]),
		],
		async run(task, attempt, options) {
			const where = {
				owner: task.taskId,
				placement: agent,
				dir: agent.cwd,
				canWrite: canWrite(agent),
			};
			const [sections, changes] = await workIn(
				run,
				attempt,
				{ ...where, ...options },
				(place, guard) => converse(task, attempt, place, guard, options),
			);
			return { ...sections, ...changes };
		},
	};
}
