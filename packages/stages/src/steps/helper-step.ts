import { pathToFileURL } from "node:url";
import { reportThrown } from "@piw/code/internal";
import { isJsonObject, type JsonObject, type JsonValue, messageOf, TaskError } from "@piw/engine";
import type { PlaceHost, Sections } from "@piw/tasks/internal";
import {
	clip,
	compileContract,
	DEFAULT_SCHEMA_NAME,
	hashOf,
	invalidOutput,
	isFilled,
	workIn,
} from "@piw/tasks/internal";
import type { SupportStage } from "../compile/compiled.ts";
import type { HelperHost } from "./helper-context.ts";
import { controlsOf, createHelperContext, type SupportHelper } from "./helper-context.ts";
import type { Step } from "./stage-run.ts";

/** The default export of a module in the run's snapshot. */
async function importHelper(path: string): Promise<SupportHelper> {
	const module = await import(pathToFileURL(path).href);
	if (typeof module.default !== "function")
		throw new Error("its default export must be a function.");
	return module.default;
}

function toSections(returned: unknown, stage: SupportStage): Sections {
	const value: JsonValue = JSON.parse(JSON.stringify(returned) ?? "null");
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

export function prepareHelper(run: HelperHost & PlaceHost, stage: SupportStage): Step {
	const { codeHash, options, output, cwd, worktree } = stage;
	const readsFiles = stage.reads !== "sources";
	const contract = compileContract(output);
	return {
		definition: { timeoutMs: stage.maxRuntimeMs },
		identity: [
			hashOf([codeHash, options, output, cwd, worktree, run.input, run.request.task]),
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
				let result: Sections;
				try {
					const helper = await importHelper(run.bundlePath(stage.uses));
					const returned = await helper({
						sources: controlsOf(run.sources.for(task).list),
						options: structuredClone(options),
						context: createHelperContext(run, task, attempt, place),
					});
					result = toSections(returned, stage);
				} catch (cause) {
					const thrown = { message: messageOf(cause), stack: (cause as Error)?.stack };
					throw new TaskError(
						"support_failed",
						reportThrown(run.bundlePath(), attempt, stage.uses, thrown),
						{
							cause,
						},
					);
				}
				const { sections, problems } = contract.check(result);
				if (problems.length > 0) throw invalidOutput(problems);
				return sections;
			});
			return { ...answer, ...changes };
		},
	};
}
