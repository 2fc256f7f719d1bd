import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { filesOf, type Task } from "@piw/engine/internal";
import { formatSections, manifestRow, outputOf, type SourceSet } from "@piw/tasks/internal";
import type { CompiledWorkflow, Stage } from "../compile/compiled.ts";
import { Sources } from "../steps/sources.ts";
import { isLive } from "../steps/task-state.ts";
import { DynamicFiles } from "./dynamic-files.ts";
import { makePrivateFolder, writeDocument, writeFiles } from "./files.ts";
import { type RunData, runRecord, taskRecord } from "./records.ts";

const TASKS_PER_WRITE = 250;
/** Where one fan-out feeds another, whole manifests for every item would grow quadratically. */
const MAX_ITEM_MANIFEST_ROWS = 20;
/** A whole folder takes about 50 KB of disk, and longer to write than a quick task takes to run. */
const MAX_WHOLE_SIBLINGS = 100;
const RESULT_FILES = ["control.json", "analysis.md", "refs.json", "raw.md"];

const pretty = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Writes the parts of a run folder. Nothing here is ever read back as state. */
export class RunFolder {
	readonly path: string;
	readonly #run: RunData;
	readonly #workflow: CompiledWorkflow;
	readonly #sources: Sources;
	readonly #dynamic: DynamicFiles;
	/** What `run.json` takes from each task's artifacts, so that it need not read them again. */
	readonly #details = new Map<string, object>();
	/** The keys of the tasks that run side by side. */
	readonly #siblings = new Map<string, Set<string>>();
	readonly #manifests = new WeakMap<SourceSet, Map<string, string>>();

	constructor(path: string, run: RunData, workflow: CompiledWorkflow) {
		this.path = path;
		this.#run = run;
		this.#workflow = workflow;
		this.#dynamic = new DynamicFiles(path, run, workflow);
		this.#sources = new Sources(workflow, (key) => run.task(key));
	}

	create(): void {
		makePrivateFolder(this.path);
	}

	writeDocument(name: string): void {
		writeDocument(this.path, this.#run, name);
	}

	/** Notes a task, and gives those noted so far that run beside it. */
	siblingsOf({ key, parent, dependsOn = [] }: Task): ReadonlySet<string> {
		const name = parent ?? JSON.stringify(dependsOn);
		const siblings = this.#siblings.get(name) ?? new Set();
		this.#siblings.set(name, siblings.add(key));
		return siblings;
	}

	/**
	 * `result.json` goes last, so a folder whose `result.json` is current is complete. Unless `whole`,
	 * one of very many siblings gets only `control.json`, as long as it does not fail.
	 */
	writeTask(task: Task, { whole = false } = {}): void {
		const folder = join(this.path, "tasks", task.taskId);
		if (!isLive(task)) {
			rmSync(folder, { recursive: true, force: true });
			return;
		}
		const existed = existsSync(folder);
		if (task.status === "pending" && !existed) return;
		const stage = this.#sources.stage(task.group);
		const output = outputOf(task);
		const resultPath = join(folder, "result.json");
		const hasResult = existed && existsSync(resultPath);
		const isOneOfMany = this.siblingsOf(task).size > MAX_WHOLE_SIBLINGS;
		const isBrief = isOneOfMany && !whole && !hasResult && task.status !== "failed";
		const artifacts = isBrief && !task.model ? {} : this.#run.artifacts(task.key);
		const repairs = Object.keys(artifacts).filter((name) => name.startsWith("raw.invalid")).length;
		const retries = (artifacts["retries.jsonl"] ?? "").split("\n").length - 1;
		// `outputRetry` counts the answers that were refused, and `launchRetry` the requests made again.
		const details: Record<string, unknown> = {
			outputRetry: repairs > 0 ? { attempts: repairs } : undefined,
			launchRetry: retries > 0 ? { attempts: retries } : undefined,
			workerRecords: artifacts["worker-records.txt"],
		};
		this.#details.set(task.taskId, details);
		if (isBrief) {
			details.files = undefined;
			if (output) writeFiles(folder, [["control.json", pretty(output.control)]]);
			else if (existed) rmSync(folder, { recursive: true, force: true });
			return;
		}
		const result = pretty({
			...taskRecord(this.#run, task, stage),
			...details,
			digest: output?.control.digest,
			inputHash: task.inputHash,
			artifacts: output ? RESULT_FILES.map((name) => `tasks/${task.taskId}/${name}`) : [],
		});
		const isCurrent = hasResult && readFileSync(resultPath, "utf8") === result;
		if (isCurrent && !whole && task.status !== "running") return;

		const files: Record<string, string> = {
			...(task.structural ? {} : this.#defaults(task, stage)),
			...(output && { "raw.md": formatSections(output) }),
			...artifacts,
			...(task.model && filesOf(this.#run.turns(task.key))),
		};
		if (output) {
			files["control.json"] = pretty(output.control);
			files["analysis.md"] = `${output.analysis}\n`;
			files["refs.json"] = pretty(output.refs);
		} else {
			for (const name of RESULT_FILES) {
				delete files[name];
				if (existed) rmSync(join(folder, name), { force: true });
			}
		}
		const safe = Object.entries(files).filter(([name]) => /^\w[\w.-]*$/.test(name));
		writeFiles(folder, [...safe, ["result.json", result]]);
	}

	/** Writes `run.json` in pieces, so that a large run does not hold up the event loop. */
	async writeRun(isWanted: () => boolean = () => true): Promise<void> {
		const tasks = [...this.#run.tasks()].filter(isLive);
		const head = JSON.stringify(
			{
				...runRecord(this.#run, this.#workflow, tasks, this.#sources),
				dynamic: this.#dynamic.write(),
			},
			null,
			2,
		);
		const path = join(this.path, "run.json");
		const draft = `${path}.${process.pid}.tmp`;
		const file = await open(draft, "w", 0o600);
		try {
			await file.writeFile(`${head.slice(0, -"\n}".length)},\n  "tasks": [`);
			for (let start = 0; start < tasks.length; start += TASKS_PER_WRITE) {
				const lines = tasks.slice(start, start + TASKS_PER_WRITE).map((task) => {
					const record = taskRecord(this.#run, task, this.#sources.stage(task.group));
					return `\n    ${JSON.stringify({ ...record, ...this.#details.get(task.taskId) })}`;
				});
				await file.writeFile((start > 0 ? "," : "") + lines.join());
			}
			await file.writeFile("\n  ]\n}\n");
		} finally {
			await file.close();
		}
		if (isWanted()) renameSync(draft, path);
		else await rm(draft);
	}

	/** The files that every task has, for when it saved nothing under their names. */
	#defaults(task: Task, stage: Stage | undefined): Record<string, string> {
		const hasBegun =
			task.status === "running" || task.status === "completed" || task.status === "failed";
		return {
			"task.md": "",
			"system-prompt.md": stage && "agent" in stage ? stage.agent.systemPrompt : "",
			"source-manifest.json":
				hasBegun && stage ? this.#manifest(task, stage) : pretty({ total: 0, sources: [] }),
			"read-ledger.jsonl": "",
			"output.log": "",
			"stderr.log": "",
		};
	}

	#manifest(task: Task, stage: Stage): string {
		const set = this.#sources.seenBy(task);
		const byStage = this.#manifests.get(set) ?? new Map<string, string>();
		this.#manifests.set(set, byStage);
		let text = byStage.get(stage.id);
		if (text === undefined) {
			const rules = "inputs" in stage ? stage.inputs : { artifactAccess: true, requiredReads: [] };
			const shown = stage.kind === "foreach" ? set.list.slice(0, MAX_ITEM_MANIFEST_ROWS) : set.list;
			text = pretty({
				total: set.list.length,
				sources: shown.map((source) => manifestRow(source, rules)),
			});
			byStage.set(stage.id, text);
		}
		return text;
	}
}
