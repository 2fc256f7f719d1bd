import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Outcome, reportThrown, runFunction } from "@piw/code/internal";
import {
	isJsonObject,
	type JsonObject,
	type JsonValue,
	type Task,
	TaskError,
} from "@piw/engine/internal";
import type { PlaceHost, Sections } from "@piw/tasks/internal";
import {
	clip,
	compileContract,
	DEFAULT_SCHEMA_NAME,
	diffAt,
	hashOf,
	invalidOutput,
	isFilled,
	workIn,
} from "@piw/tasks/internal";
import type { SupportStage } from "../compile/compiled.ts";
import type { HelperAttempt, HelperHost, HelperPlace } from "./helper-context.ts";
import { controlsOf, createHelperCall, helperFacts, helperOffers } from "./helper-context.ts";
import type { Step } from "./stage-run.ts";

function callHelper(
	run: HelperHost,
	stage: SupportStage,
	{
		task,
		attempt,
		place,
		diff,
	}: { task: Task; attempt: HelperAttempt; place: HelperPlace; diff?: string },
): Promise<Outcome> {
	const { uses, options } = stage;
	const offers = helperOffers(run, task, attempt, stage);
	const sources = controlsOf(run.sources.for(task).list);
	return run.code.orAlone(async (process) => {
		let outcome: Outcome | undefined;
		try {
			outcome = await runFunction(process, attempt, {
				...offers,
				url: pathToFileURL(run.bundlePath(uses)).href,
				api: createHelperCall,
				argument: { sources, options, context: { ...helperFacts(run, task, place), diff } },
				onLateError: ({ message }) =>
					run.host.onWarning?.(`${run.context.runId}: ${uses}, after it had returned: ${message}`),
			});
			return outcome;
		} finally {
			if (!outcome || outcome.error) offers.endCommands();
		}
	});
}

function toSections(value: JsonValue, stage: SupportStage): Sections {
	const fields: JsonObject = isJsonObject(value) ? value : { value };
	const digest = isFilled(fields.digest)
		? fields.digest
		: clip(`Helper ${stage.id} completed.`, stage.output.maxDigestChars);
	const { analysis, executiveMarkdown, markdown, summary, refs, sourceUrls } = fields;
	return {
		control: {
			...fields,
			schema: isFilled(fields.schema) ? fields.schema : DEFAULT_SCHEMA_NAME,
			digest,
		},
		analysis: [analysis, executiveMarkdown, markdown, summary].find(isFilled) ?? digest,
		refs: [refs, sourceUrls].find(Array.isArray) ?? [],
	};
}

async function answerOf(
	run: HelperHost,
	stage: SupportStage,
	contract: ReturnType<typeof compileContract>,
	call: Parameters<typeof callHelper>[2],
): Promise<Sections> {
	const { value = null, error } = await callHelper(run, stage, call);
	if (error) {
		const message = reportThrown(run.bundlePath(), call.attempt, stage.uses, error);
		throw new TaskError("support_failed", message, { cause: Object.assign(new Error(), error) });
	}
	const { sections, problems } = contract.check(toSections(value as JsonValue, stage));
	if (problems.length > 0) throw invalidOutput(problems);
	return sections;
}

/** Calls a helper outside any attempt, so that only the files which it saves are kept. */
export function callAside(
	run: HelperHost,
	stage: SupportStage,
	task: Task,
	signal: AbortSignal,
): Promise<Sections> {
	const attempt: HelperAttempt = {
		signal,
		appendArtifact() {},
		trackProcessGroup: () => () => {},
		publishUpdate: () => Promise.reject(new Error("An interim call cannot publish an update.")),
	};
	const place = { cwd: resolve(run.context.cwd, stage.cwd ?? ""), interim: true };
	return answerOf(run, stage, compileContract(stage.output), {
		task,
		attempt,
		place,
		diff: stage.diff && "",
	});
}

export function prepareHelper(run: HelperHost & PlaceHost, stage: SupportStage): Step {
	const { codeHash, options, output, cwd, worktree, follows, worktreeFiles } = stage;
	// Added only where set, so that a stored helper without them keeps its hash.
	const setUp = [follows?.setup, worktreeFiles].filter(Boolean);
	const readsFiles = stage.reads !== "sources";
	const contract = compileContract(output);
	return {
		definition: { timeoutMs: stage.maxRuntimeMs },
		identity: [
			hashOf([codeHash, options, output, cwd, worktree, run.input, run.request.task, ...setUp]) +
				(stage.diff ? "+diff" : ""),
			"",
			stage.reuse === false ? hashOf(run.context.runId) : "",
		],
		async run(task, attempt, given) {
			const where = {
				owner: task.taskId,
				placement: stage,
				dir: cwd,
				canWrite: readsFiles,
				records: {},
				...given,
			};
			const [answer, changes] = await workIn(run, attempt, where, async (place, guard) => {
				await guard?.({ name: "helper" });
				if (readsFiles) await place.reads?.wholeTree();
				const diff =
					stage.diff && (await diffAt(run.context.cwd, place, Boolean(given.shared))).text;
				return answerOf(run, stage, contract, { task, attempt, place, diff });
			});
			return { ...answer, ...changes };
		},
	};
}
