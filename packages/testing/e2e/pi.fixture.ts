import { afterAll } from "vitest";
import { callTool, createSandbox, waitFor } from "../src/index.ts";

const API =
	"action, agent, assistantMessage, checkpoint, choice, compute, defineHumanChoices, defineWorkflow, humanDecision, notify, textInput";

/** A project file with a workflow that runs its nodes in order. Nodes are given as source text. */
export function chain(name, nodes, more = "") {
	const ids = Object.keys(nodes);
	const edges = ids.slice(1).map((to, index) => ({ from: ids[index], to }));
	const source = `import { existsSync, appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ${API} } from "@piw/engine";
export default defineWorkflow({
	name: "${name}", startAt: "${ids[0]}", edges: ${JSON.stringify(edges)}, ${more}
	nodes: { ${ids.map((id) => `${id}: ${nodes[id]}`).join(",\n")} },
});`;
	return { [`.pi/workflows/${name}.workflow.ts`]: source };
}

export const ask = (prompt, more = "") => `agent({ prompt: () => "${prompt}", ${more} })`;
export const say = (text) => `notify({ message: () => "${text}" })`;

/** An action that notes each start in starts.log, and ends once the project has a file `go`. */
export const untilGo = (before = "") => `action({ run: async (c) => {
	appendFileSync(c.cwd + "/starts.log", "x"); ${before}
	while (!existsSync(c.cwd + "/go")) await sleep(20, null, { signal: c.signal });
	return "went";
} })`;

export const decide = (more = "") => `humanDecision({
	audience: "owner", ${more}
	choices: defineHumanChoices({
		ship: choice({ label: "Ship it" }),
		revise: choice({ label: "Revise", input: textInput({ name: "note", prompt: "What should change?", minLength: 3 }) }),
	}),
	request: () => ({ title: "Release 2.0?", subject: {}, presentation: {
		schema: "pi-workflows.decision-presentation.v1", summary: "All checks pass.",
		blocks: [{ kind: "bullets", items: ["12 commits", "no migration"] }],
	} }),
})`;

/** The ids in the latest step message of a request. */
export function stepOf(request) {
	const texts = request.messages.filter(({ role }) => role === "user").map(({ text }) => text);
	const [, step, attempt] = [...texts.join().matchAll(/"step":"(.+?)","attempt":"(.+?)"/g)].at(-1);
	return { step, attempt };
}

export const submit =
	(output = "done") =>
	(request) =>
		callTool("workflow", { action: "submit", ...stepOf(request), output });

export const sections = (control = {}) =>
	`<control>${JSON.stringify({ schema: "stage-control-v1", digest: "Done.", ...control })}</control>\n<analysis>Notes.</analysis>\n<refs>[]</refs>`;

export const FAN_OUT = {
	".pi/workflows/fan.json": {
		schemaVersion: 1,
		defaults: { agent: "scout", readOnly: true, tools: ["read"] },
		artifactGraph: {
			stages: [
				{ id: "plan", type: "single", prompt: "List the items." },
				{
					id: "verify",
					type: "foreach",
					from: { source: "plan", path: "$.items" },
					// biome-ignore lint/suspicious/noTemplateCurlyInString: the spec's own placeholder
					each: { prompt: "Verify ${item}." },
				},
			],
		},
	},
};

/** Plans five items, verifies two at once, and holds the other three until the gate opens. */
export const fanOutScript =
	(gate) =>
	async ({ prompt, tools }) => {
		if (tools.includes("workflow_run")) return "Hello from the chat.";
		if (prompt.includes("List the items")) {
			return sections({ items: ["quick-1", "quick-2", "slow-1", "slow-2", "slow-3"] });
		}
		if (prompt.includes("Verify slow")) await gate.opened;
		return sections({ digest: "All verified." });
	};

const isUi = (method) => (record) =>
	record.type === "extension_ui_request" && record.method === method;

/** Waits until Pi shows matching text to the person, and gives it. */
export async function shown(pi, pattern, from = 0) {
	const matches = (record) => isUi("notify")(record) && record.message.match(pattern);
	return (await pi.waitFor(matches, from)).message;
}

/** Types a command, and gives the first text that it shows. */
export async function command(pi, line, pattern = /./) {
	const from = pi.records.length;
	await pi.prompt(`/workflow ${line}`);
	return shown(pi, pattern, from);
}

export const dialog = (pi, method, from = 0) => pi.waitFor(isUi(method), from);
export const respond = (pi, { id }, answer) =>
	pi.write({ type: "extension_ui_response", id, ...answer });

export const widget = (pi, pattern) =>
	pi.waitFor(
		(record) => isUi("setWidget")(record) && record.widgetLines?.join("\n").match(pattern),
	);

export async function messages(pi, type) {
	const { entries } = await pi.request({ type: "get_entries" });
	return entries.filter(({ customType }) => customType === `pi-workflows-${type}`);
}

export const notified = (pi, count = 1) =>
	waitFor(async () => {
		const all = await messages(pi, "notification");
		return all.length >= count && all;
	});

export const toolResults = (pi) =>
	pi.records
		.filter(({ type }) => type === "tool_execution_end")
		.map(({ isError, result }) => ({ isError, text: result.content[0].text }));

export async function lastRun(pi) {
	return JSON.parse(await command(pi, "status last --json", /^{/));
}

/**
 * One Pi for a file's tests, since starting it is most of what a test costs. Each call of the
 * result gives a new conversation, with no records or requests from before.
 */
export function sharedPi(piSettings = {}) {
	let started: Promise<object> | undefined;
	const start = async () => {
		const box = await createSandbox({ piSettings });
		return { box, pi: await box.piRpc() };
	};
	afterAll(async () => (await started)?.box.close());
	return async ({ files = {}, script = () => "ok" }) => {
		started ??= start();
		const { box, pi } = await started;
		await pi.request({ type: "new_session" });
		await box.write(files);
		box.model.script = script;
		box.model.requests.length = 0;
		pi.records.length = 0;
		return { box, pi };
	};
}

/** Quits Pi and opens the same conversation again. */
export async function reopen(box, pi, how = () => pi.quit()) {
	const { sessionFile } = await pi.request({ type: "get_state" });
	await how();
	return box.piRpc({ args: ["--session", sessionFile] });
}
