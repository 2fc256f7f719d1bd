import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";
import { complete } from "./bundles.fixture.ts";

const SKILLS = fileURLToPath(new URL("../../pi-extension/skills", import.meta.url));

async function example(page, language, nth = 1) {
	const text = await readFile(join(SKILLS, "workflow-guide", page), "utf8");
	return text.split(`\`\`\`${language}\n`)[nth].split("```")[0];
}

it("has two skills that Pi can load", async () => {
	const box = await useSandbox();
	const pi = await box.piRpc({ extensions: [], args: ["--skill", SKILLS] });
	const commands = JSON.stringify(await pi.request({ type: "get_commands" }));
	expect(commands.match(/skill:[\w-]+/g).sort()).toEqual([
		"skill:execution-router",
		"skill:workflow-guide",
	]);
});

it("teaches with examples that run", async () => {
	const spec = JSON.parse(await example("stages.md", "json"));
	spec.artifactGraph.stages.push(
		{ id: "probe", type: "dynamic", dynamic: { uses: "./probe.mjs" } },
		{ id: "tally", from: ["check", "probe"], support: { uses: "./tally.mjs" } },
	);
	const box = await useSandbox({
		files: {
			"package.json": { scripts: { test: "true" } },
			".npmrc": "update-notifier=false\n",
			"workflows/errors/spec.json": spec,
			"workflows/errors/tally.mjs": await example("stages.md", "js"),
			"workflows/errors/probe.mjs": await example("stages.md", "js", 2),
			"workflows/errors/spec.fixtures.json": { "probe.map": { parts: ["parser"] } },
			"workflows/explain-tests.workflow.ts": await example("graphs.md", "ts"),
		},
	});
	const { report } = await complete(box, ["run", "errors", "Check it.", "--dry-run"]);
	expect(report).toBe("4 checked, 0 failed.\n");
	const { view } = await complete(box, ["run", "explain-tests"]);
	expect(view.tasks.map(({ key }) => key)).toEqual(["test#1", "done#1"]);
});
