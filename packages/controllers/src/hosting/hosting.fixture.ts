import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
	action,
	agent,
	createScriptedWorker,
	createVirtualClock,
	defineWorkflow,
	WorkflowEngine,
} from "@piw/engine";
import { identify } from "@piw/store-sqlite/internal";
import { onTestFinished } from "vitest";
import {
	applyResource,
	ControllerHost,
	deleteResource,
	detailOf,
	loadController,
	wakeResource,
} from "../internal.ts";

export const TERMS = { budget: {}, dailyBudget: {}, timeZone: "UTC" };

export const oneStep = (name, run) =>
	defineWorkflow({
		name,
		startAt: "only",
		edges: [],
		nodes: { only: action({ run, timeoutMs: null }) },
	});

/** Its one reply takes 100 tokens. */
export const PAID = defineWorkflow({
	name: "paid",
	startAt: "ask",
	edges: [],
	nodes: { ask: agent({ prompt: () => "Go." }) },
});

export function scratchFolder() {
	const folder = mkdtempSync(join(tmpdir(), "piw é "));
	onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
	return folder;
}

/** A process for a host to pass for. */
export function standIn() {
	const child = spawn("sleep", ["600"]);
	onTestFinished(() => child.kill());
	const kill = () => child.kill() && once(child, "exit");
	return { pid: child.pid, identity: identify(child.pid), kill };
}

export function scratchRepository() {
	const cwd = scratchFolder();
	const flags = [
		"-c",
		"user.name=T",
		"-c",
		"user.email=t@example.com",
		"-c",
		"commit.gpgSign=false",
	];
	const git = (...args) =>
		execFileSync("git", [...flags, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
	const commit = (name, text = name, ...more) => {
		writeFileSync(join(cwd, name), text);
		git("add", name);
		git("commit", "-m", name, ...more);
	};
	git("init", "-b", "main");
	commit("old");
	return { cwd, git, commit };
}

/** A store on disk and a virtual clock. Each `open()` stands for one more process. */
export function useWorld({
	controller,
	workflows = [],
	startMs = undefined,
	inMemory = false,
	costUsd = 1,
}) {
	const folder = scratchFolder();
	const clock = createVirtualClock(startMs);
	const definition = typeof controller === "function" ? controller(clock) : controller;
	const loaded = loadController(definition);
	const logged = [];
	const find = (name) => {
		const found = workflows.find((workflow) => workflow.name === name);
		if (found) return found;
		throw new Error("No workflow has this name.");
	};

	function open() {
		const worker = createScriptedWorker(() => ({ submit: {}, usage: { tokens: 100, costUsd } }));
		const storePath = inMemory ? ":memory:" : join(folder, ".state", "state.sqlite");
		const engine = new WorkflowEngine({ storePath, clock, cwd: folder, worker });
		const shelf = { store: WorkflowEngine.storeOf(engine).forWriting(), scope: "", clock };
		const launcher = {
			engine,
			start: async (_, { workflow, input }, options) =>
				engine.start(find(workflow), input, options),
			resume: async (_, runId) => engine.resume(runId, find(engine.runs.summary(runId).workflow)),
			dueAt: ({ reason }) => (["parked", "owner_died"].includes(reason?.code) ? 0 : undefined),
		};
		const rowOf = (key) => shelf.store.controllers.resources.get({ key });
		let host = null;
		const close = async () => {
			await host?.close();
			await engine.close();
		};
		onTestFinished(close);
		/** Lets the host, if there is one, do all that is due in this time. */
		const pass = async (ms = 0) => {
			await host?.look();
			await clock.advance(ms);
		};
		return {
			engine,
			shelf,
			close,
			pass,
			async host(process = undefined) {
				const log = (text) => logged.push(text);
				host = new ControllerHost({ shelf, launcher, log, process, load: async () => loaded });
				await pass();
			},
			async apply(key, spec = {}, terms = {}) {
				await applyResource(shelf, {
					controller: loaded.name,
					key,
					spec,
					terms: { ...TERMS, ...terms },
					controllerStatus: await loaded.initialStatus(spec),
				});
				await pass();
			},
			wake: (key) => wakeResource(shelf, rowOf(key).uid).then(() => pass()),
			remove: (key, force) => deleteResource(shelf, rowOf(key).uid, force).finally(pass),
			get: (key) => rowOf(key) && detailOf(shelf, engine.runs, rowOf(key)),
		};
	}
	return { folder, clock, logged, open, ...open() };
}

export const controllerOf = (reconcile, more = {}) => ({
	name: "demo",
	initialStatus: () => ({}),
	reconcile,
	...more,
});

/** A host of one controller, in memory. */
export async function useHosted(reconcile, { workflows = [], ...more } = {}) {
	const world = useWorld({ controller: controllerOf(reconcile, more), workflows, inMemory: true });
	await world.host();
	return world;
}
