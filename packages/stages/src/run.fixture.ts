import { CodeProcess } from "@piw/code/internal";
import { createScriptedWorker, WorkflowEngine } from "@piw/engine";
import { onTestFinished } from "vitest";
import { rerunStageProgram, stageProgram, storedStageProgram } from "./program.ts";
import { createProject } from "./project.fixture.ts";

export function answer(control = {}, analysis = "Because.", refs = []) {
	const whole = { schema: "stage-control-v1", digest: "Done.", ...control };
	return `<control>${JSON.stringify(whole)}</control>\n<analysis>${analysis}</analysis>\n<refs>${JSON.stringify(refs)}</refs>`;
}

export const items = (...ids) => ({ items: ids.map((id) => ({ id })) });

/** The block with which an agent publishes `{items}` before its answer. */
export const earlyItems = ({ items }) =>
	`<partial-control>${JSON.stringify({ schema: "workflow-partial-output-v1", path: "$.items", items })}</partial-control>`;

/** Never settles, so the task runs until it is aborted. */
export const forever = () => new Promise(() => {});

/**
 * A worker whose model is `script`. Each entry, by task key or stage id, is a control, a text, or a
 * function of the request that returns either. `{cutOff: text}` is a reply that reached the output
 * limit. A throw is a model failure, fatal unless it has a `kind`.
 */
function createWorker(script, requests) {
	return {
		name: "scripted",
		shell: createScriptedWorker(() => "").shell,
		async check({ model = "test/default", thinking }) {
			if (model === "missing") throw new Error("No such model.");
			return { model, thinking, priced: true };
		},
		async open(settings, host) {
			const aborted = Promise.withResolvers();
			const { history } = host;
			let first = history[0]?.text ?? "";
			let turn = history.filter(({ role }) => role === "assistant").length;
			const reply = async ({ text }) => {
				first ||= text;
				const [, key, stage] = /You are task (\S+) of stage (\S+)\.\n/.exec(first);
				const call = async (name, input, callId = "") => {
					const tool = host.tools.find((tool) => tool.name === name);
					const result = await tool.execute(input, { callId });
					host.record({ role: "tool", name, callId, ...result });
					return result;
				};
				const request = {
					key,
					text,
					turn: ++turn,
					settings,
					tools: host.tools,
					call,
					say: host.onText,
					record: host.record,
					beforeTool: host.beforeTool,
				};
				requests.push(request);
				const entry = script[key] ?? script[stage] ?? {};
				const result = typeof entry === "function" ? await entry(request) : entry;
				if (result?.cutOff) return { text: result.cutOff, cutOff: true };
				return { text: typeof result === "string" ? result : answer(result) };
			};
			const send = async (message) => {
				const permit = await host.admit();
				const failed = (error) => ({
					text: "",
					failure: { kind: "fatal", ...error, message: error.message },
				});
				const result = await Promise.race([reply(message).catch(failed), aborted.promise]);
				permit.finish({ usage: { tokens: 10, costUsd: 0.01 }, failure: result.failure });
				if (!result.failure) host.record({ role: "assistant", text: result.text });
				return result;
			};
			return {
				send(message) {
					host.record({ role: "user", text: message.text });
					return send(message);
				},
				resume: async (message) =>
					history.at(-1).role === "assistant" ? { text: history.at(-1).text } : send(message),
				retry: () => send({ text: first }),
				abort: () =>
					aborted.resolve({ text: "", failure: { kind: "aborted", message: "Aborted." } }),
				async close() {},
			};
		},
	};
}

/** A project, an engine and a scripted model. Change `script` between runs to change the model. */
export function setUp(workflow, script = {}, { files, host = {} } = {}) {
	const project = createProject(workflow, files);
	const requests = [];
	const worker = createWorker(script, requests);
	const engine = new WorkflowEngine({ storePath: ":memory:", cwd: project.cwd, worker });
	onTestFinished(() => engine.close());
	const stageHost = { worktreesDir: project.path(".pi/checkouts"), ...host };
	const start = async (options = {}, input = {}) => {
		requests.length = 0;
		return engine.start(
			stageProgram(await project.load(), stageHost),
			{ task: "The task.", ...input },
			options,
		);
	};
	const finish = async (handle) => (await (await handle).done).view;
	return {
		...project,
		engine,
		worker,
		script,
		requests,
		start,
		run: (options, input) => finish(start(options, input)),
		async rerun(runId, force) {
			requests.length = 0;
			const program = rerunStageProgram(await project.load(), engine.runs, runId, stageHost);
			return finish(
				engine.start(program, engine.runs.setup(runId).input, { rerun: { runId, force } }),
			);
		},
		resume(runId, options) {
			requests.length = 0;
			return finish(engine.resume(runId, storedStageProgram("flow", stageHost), options));
		},
		/** The tasks that the model was asked about, since the last start or resume. */
		asked: () => requests.map(({ key }) => key),
		prompt: (key) => requests.find((request) => request.key === key).text,
	};
}

export function statuses(view) {
	const live = view.tasks.filter(({ status }) => status !== "superseded");
	return Object.fromEntries(live.map(({ key, status }) => [key, status]));
}

export const taskOf = (view, key) => view.tasks.find((task) => task.key === key);

/** The names of the sources that a prompt lists. */
export const sourcesIn = (prompt) =>
	Array.from(prompt.matchAll(/^\{"source":"([^"]+)"/gm), (match) => match[1]);

/** The program, with one process for the code of all its runs, since each start of one is slow. */
export function withOneCodeProcess(program) {
	const code = new CodeProcess();
	onTestFinished(code.close.bind(code));
	code.close = async () => {};
	return {
		...program,
		createPlan({ root, ...setup }) {
			const share = (kind) => (kind === CodeProcess ? code : root.share(kind));
			return program.createPlan({ ...setup, root: { ...root, share } });
		},
	};
}
