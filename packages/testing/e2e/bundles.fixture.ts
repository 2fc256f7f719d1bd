import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { callTool } from "../src/index.ts";

export const WORKFLOWS = fileURLToPath(new URL("../../../workflows", import.meta.url));

const firstPrompt = (request) => request.messages[0].text;

export const stageOf = (request) => /of stage (\S+)\.\s/.exec(firstPrompt(request))[1];

/**
 * A model that plays each stage from a table of controls. An entry may be a generator, which yields
 * `[tool, input]` and gets the tool's result. Required reads are made first, as the prompt asks.
 * An entry is played again when its quotes are sent back, with the complaint as a third argument.
 */
export function playStages(table) {
	return (request) => {
		const prompt = firstPrompt(request);
		const complaint = request.prompt === prompt ? undefined : request.prompt;
		if (complaint && !complaint.startsWith("Some of your quotes")) throw new Error(complaint);
		const entry = table[stageOf(request)] ?? table["*"];
		const item = JSON.parse(/Your item:\n<untrusted-data>\n(.*)/.exec(prompt)?.[1] ?? "null");
		const steps = (function* () {
			for (const [, read] of prompt.matchAll(/^- (\{"action":"read".*\})/gm)) {
				yield ["workflow_artifact", JSON.parse(read)];
			}
			const given = typeof entry === "function" ? entry(item, prompt, complaint) : entry;
			return given.next ? yield* given : given;
		})();
		let step = steps.next();
		for (const result of request.toolResults) step = steps.next(result);
		if (!step.done) return callTool(...step.value);
		if (typeof step.value.status === "number") return step.value;
		const control = JSON.stringify({ schema: "stage-control-v1", digest: "Done.", ...step.value });
		return `<control>${control}</control><analysis>Reasons.</analysis><refs>[]</refs>`;
	};
}

export async function git(box, ...args) {
	const { stdout, stderr, exitCode } = await box.run(["git", ...args]);
	if (exitCode !== 0) throw new Error(stderr);
	return stdout;
}

export async function commitAll(box) {
	await git(box, "init", "-q");
	await git(box, "add", ".");
	await git(box, "commit", "-qm", "Change");
}

/** Runs a command that should complete a run, and reads the run's report if it has one. */
export async function complete(box, args) {
	const { json: view, stderr } = await box.piwJson(args);
	expect(view.status, JSON.stringify(view.reason ?? view) + stderr).toBe("completed");
	const result = view.finalOutput;
	return { view, result, report: result.reportPath && (await readFile(result.reportPath, "utf8")) };
}

/** Serves pages, and a search that finds them all, on loopback. Any other path is a 404. */
export async function serveSite(box, pages) {
	const hits = [];
	const server = createServer(({ url }, response) => {
		hits.push(url);
		const send = (status, type, body) =>
			response.writeHead(status, { "content-type": type }).end(body);
		if (url.startsWith("/search?")) {
			const results = Object.keys(pages).map((path) => ({
				url: origin + path,
				title: path,
				content: "A page.",
			}));
			send(200, "application/json", JSON.stringify({ results }));
		} else if (typeof pages[url] === "string")
			send(
				200,
				"text/html",
				`<html><head><title>Docs</title></head><body><p>${pages[url]}</p></body></html>`,
			);
		else send(pages[url] ?? 404, "text/plain", "No.");
	});
	await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
	onTestFinished(() => void server.close().closeAllConnections());
	const host = `127.0.0.1:${server.address().port}`;
	const origin = `http://${host}`;
	await box.write({
		[join(box.agentDir, "piw.json")]: { allowPrivateHosts: [host] },
		[join(box.agentDir, "web-search.json")]: { provider: "searxng", searxngBaseUrl: origin },
	});
	return { origin, hits };
}
