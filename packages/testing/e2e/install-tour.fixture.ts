import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { callTool } from "../src/index.ts";
import { stage, stageFiles } from "./cli.fixture.ts";
import { succeed } from "./install.fixture.ts";
import { chain, command, sections } from "./pi.fixture.ts";

// A project that uses each part of piw that has to find a file of its own at run time.

export const TOUR = {
	files: {
		...chain("graph", { answer: "compute({ run: () => ({ pid: process.pid }) })" }),
		...stageFiles([stage("ask")]),
		"workflows/steer.json": {
			schemaVersion: 1,
			artifactGraph: {
				stages: [
					{ id: "h", support: { uses: "./name.mjs" } },
					{ id: "d", type: "dynamic", dynamic: { uses: "./steer.mjs" } },
				],
			},
		},
		"workflows/name.mjs": `import { serialId } from "@piw/workflows/kit";
		export default () => ({ id: serialId("search", 0) });`,
		"workflows/steer.mjs": `import { markdown } from "@piw/workflows/kit";
		export default async (ctx) => {
			await ctx.agent({ id: "look", agent: "researcher", prompt: "Search the web.", tools: ["workflow_web_search"] });
			return { summary: markdown.code(ctx.sources.h.id) };
		};`,
		"data/a.txt": "twins",
		"data/b.txt": "twins",
	},
	script: ({ tools, toolResults }) =>
		tools.includes("workflow_web_search") && toolResults.length === 0
			? callTool("workflow_web_search", { query: "piw" })
			: sections(),
};

/** Gives commands to the installed CLI. */
export const throughCli = (box, bin) => async (line) =>
	JSON.parse(await succeed(box, [bin, ...line.split(" "), "--json"]));

/** Gives commands to a running Pi. */
export const throughPi = (pi) => async (line) =>
	JSON.parse(await command(pi, `${line} --json`, /^{/));

export async function takeTour(box, send, expect) {
	async function complete(line) {
		let view = await send(`run ${line}`);
		if (view.status === "running") view = await send(`wait ${view.runId}`);
		expect(view.status, `${line}: ${JSON.stringify(view.reason ?? view)}`).toBe("completed");
		return view.finalOutput;
	}

	const attached = await complete("graph");
	expect(await complete("graph --detach")).toSatisfy(({ pid }) => pid > 0 && pid !== attached.pid);
	expect(await complete("find-duplicates data")).toMatchObject({ sets: 1, wastedBytes: 5 });

	await complete("w Go. --worker session");
	await complete("w Go. --worker process");
	expect(box.model.requests).toHaveLength(2);

	expect(await complete("steer Go.")).toMatchObject({ summary: "`search-001`" });
	expect(box.model.requests.at(-1).toolResults).toEqual([expect.stringContaining("Found it")]);

	const review = await complete("deep-review Go. --dry-run --detach");
	expect(review.findings).not.toEqual([]);

	await send("init audit");
	const folder = join(box.project, "workflows/audit");
	const readJson = async (file) => JSON.parse(await readFile(join(folder, file), "utf8"));
	const schema = await readJson((await readJson("spec.json")).$schema);
	expect(schema.properties).toHaveProperty("artifactGraph");
}
