import type { RunRow } from "@piw/store-sqlite/internal";
import { messageOf, WorkflowError } from "../model/errors.ts";
import type { Closable, PlanContext, ProgramSetup } from "../model/plan.ts";
import type { AgentSettings, AgentWorker, ResolvedModel } from "../model/port.ts";
import { toSummary } from "../model/summary.ts";
import { foldArtifacts } from "./artifacts.ts";
import {
	KERNEL_PREFIX,
	kernelDocument,
	planDocumentNames,
	readKernelDocument,
	underRules,
} from "./documents.ts";
import type { Services } from "./owned-runs.ts";
import { rehearse, runFacts } from "./rehearsal.ts";
import type { Run } from "./run.ts";

async function resolveAgent(run: Run, settings: AgentSettings): Promise<ResolvedModel> {
	const resolved = await run.agents.resolve(settings).catch((cause: unknown) => {
		if (cause instanceof WorkflowError) throw cause;
		throw new WorkflowError("agent_unavailable", messageOf(cause), { cause });
	});
	if (run.budget.isCapped && resolved.metered === false) {
		throw new WorkflowError(
			"invalid_budget",
			`The ${run.worker?.name} reports no usage, so a budget could not hold. Use a worker that does, or set no budget.`,
		);
	}
	const { usd, tokens, unpricedTokens } = run.budget.cap;
	if (unpricedTokens !== undefined && !resolved.priced) {
		if (tokens === undefined)
			run.budget.cap = { usd, tokens: unpricedTokens, unpricedTokens, cacheReads: 0 };
		run.writer.push("documents", kernelDocument("budget", run.budget.cap));
	} else if (usd !== undefined && !resolved.priced) {
		throw new WorkflowError(
			"invalid_budget",
			`${resolved.model} has no price, so a dollar budget could not hold. Give the model a price, or set a budget in tokens.`,
		);
	}
	if (resolved.unconfined) run.writer.push("documents", kernelDocument("unconfined", true));
	return resolved;
}

/** Resolves the model that takes the place of the agents' own, and has the rules stored. */
export async function checkRules(run: Run): Promise<void> {
	const { rules, writer, setup } = run;
	if (writer.identity.nestedKey !== null || Object.keys(rules).length === 0) return;
	if (rules.model !== undefined) {
		const { model, thinking } = await resolveAgent(run, {
			cwd: setup.cwd,
			model: rules.model,
			tools: [],
		});
		if (thinking && rules.model.endsWith(`:${thinking}`)) rules.thinking ??= thinking;
		rules.model = model;
	}
	writer.push("documents", kernelDocument("agents", rules));
}

function shellOf({ store }: Services, { worker, writer }: Run): ProgramSetup["shell"] {
	function required(): NonNullable<AgentWorker["shell"]> {
		if (worker?.shell) return worker.shell;
		const lack = worker ? `the ${worker.name} worker cannot run them` : "the engine has no worker";
		throw new WorkflowError("no_worker", `This workflow has shell commands, and ${lack}.`);
	}
	return {
		async check(settings) {
			const { unconfined } = await required().check(settings);
			if (unconfined) writer.push("documents", kernelDocument("unconfined", true));
		},
		run: (settings, command, host) =>
			required().run(settings, command, { ...host, hidden: store.files }),
	};
}

export function programSetup(
	services: Services,
	run: Run,
	initial: Readonly<Record<string, string>> = {},
): ProgramSetup {
	const { writer, rules, root } = run;
	const models =
		(writer.claim && readKernelDocument(services.store, writer.claim.id, "models")) ?? {};
	return {
		run: planContext(services, run, initial),
		root: {
			runId: root.runId,
			share<T extends Closable>(Kind: new () => T) {
				if (!root.shared.has(Kind)) root.shared.set(Kind, new Kind());
				return root.shared.get(Kind) as T;
			},
		},
		search: run.worker?.search?.bind(run.worker),
		shell: shellOf(services, run),
		async checkAgent(settings) {
			const key = JSON.stringify([settings.model, settings.thinking]);
			const resolved = await resolveAgent(run, underRules(settings, rules));
			// A plan hashes what it is told here. A model that only stands in for the workflow's own
			// must not make finished results and stored conversations look out of date.
			const isReplaced = rules.model !== undefined || rules.thinking !== undefined;
			const own = isReplaced
				? (models[key] ?? (await run.agents.resolve(settings).catch(() => resolved)))
				: resolved;
			if (JSON.stringify(models[key]) !== JSON.stringify(own)) {
				models[key] = own;
				writer.push("documents", kernelDocument("models", models));
			}
			return own;
		},
	};
}

function planContext(
	{ store, clock, runs }: Services,
	run: Run,
	initial: Readonly<Record<string, string>>,
): PlanContext {
	const { writer } = run;
	return {
		...runFacts(writer.identity, run.setup, run.tasks),
		clock,
		summary: () =>
			writer.claim
				? runs.summary(run.runId)
				: toSummary({ ...writer.identity, ...writer.head(), continuedBy: null }),
		isOwner: () => !writer.failed && !writer.isReplaced,
		earlierTasks: () => run.planner.earlier?.tasks() ?? [],
		async rehearse(createPlan) {
			await writer.commit();
			const row = store.read.run(run.runId) as RunRow;
			return rehearse({ store, clock }, row, createPlan, undefined, run.planner.earlier);
		},
		isPausing: () => run.pauseReason !== undefined,
		updates: () => run.updates.records(),
		artifacts(key) {
			const { number } = run.tasks.require(key);
			const chunks = writer.claim ? store.read.artifactChunks(writer.claim.id, number) : [];
			for (const row of writer.batch.rows.artifacts ?? []) {
				if (row.task === number) chunks.push(row.chunk);
			}
			return foldArtifacts(chunks);
		},
		turns: (key) => (writer.claim ? runs.turns(run.runId, run.tasks.require(key).taskId) : []),
		document(name) {
			if (writer.claim) return store.read.document(writer.claim.id, name);
			return Object.hasOwn(initial, name) ? initial[name] : undefined;
		},
		documentNames(prefix) {
			if (writer.claim) return planDocumentNames(store, writer.claim.id, prefix);
			return Object.keys(initial).filter((name) => name.startsWith(prefix));
		},
		async saveDocument(name, text) {
			if (name.startsWith(KERNEL_PREFIX)) throw new Error(`The name ${name} is the kernel's.`);
			if (!run.isRunning) throw new Error(`Run ${run.runId} is not running.`);
			writer.push("documents", { name, text });
			await writer.commit();
		},
	};
}
