import { expect, it } from "vitest";
import { callTool, MODELS, useSandbox } from "../src/index.ts";
import { itemFiles, taskOf } from "./cli.fixture.ts";
import { sections } from "./pi.fixture.ts";

const done = sections({ digest: "Checked." });

function fanOutOf(count, defaults, prompt) {
	const files = itemFiles(count);
	const spec = files["workflows/w.json"];
	spec.defaults = defaults;
	spec.artifactGraph.stages[1].each.prompt = prompt;
	return files;
}

const shareRead = ({ cacheUsage }) =>
	cacheUsage.cache_read_input_tokens / Object.values(cacheUsage).reduce((a, b) => a + b);

it("reads at least 70% of a fan-out's input from the cache, with one request a task", async () => {
	const prompt = `${"Follow the house rules.\n".repeat(100)}\nNow check \${item}.`;
	const box = await useSandbox({
		files: fanOutOf(40, { agent: "scout" }, prompt),
		script: () => done,
	});
	const { json } = await box.piwJson(["run", "w", "Go.", "--model", MODELS.cached]);
	expect(json.status).toBe("completed");
	expect(shareRead(box.model)).toBeGreaterThan(0.7);
	const own = box.model.requests.map(({ body }) => body.messages[1].content.at(-1).text);
	expect(own[0]).toBe(
		'# This Task\n\nYou are task scan.i0 of stage scan.\n\nNow check {"id":"i0"}.\n\nEnd with the output protocol\'s three sections.',
	);
	// The first request wrote the prefix, and every other wrote only its own few lines.
	const { cache_creation_input_tokens: written, cache_read_input_tokens: read } =
		box.model.cacheUsage;
	expect(written).toBeLessThan(read / 39 + 40 * 50);
});

it("gives tasks in worktrees one prefix and one cache key, in every turn", async () => {
	const defaults = { agent: "editor", worktreePolicy: "on", tools: ["read", "edit"] };
	const box = await useSandbox({
		files: { ...fanOutOf(3, defaults, "Check the item."), "AGENTS.md": "Be brief." },
		script: ({ toolResults }) =>
			toolResults.length > 0 ? done : callTool("read", { path: "AGENTS.md" }),
	});
	const provider = { ...box.model.provider, compat: { promptCacheKeyMode: "enabled" } };
	await box.write({ [`${box.agentDir}/models.json`]: { providers: { scripted: provider } } });
	await box.run(["sh", "-c", "git init && git add . && git commit -m Start"]);
	expect((await box.piwJson(["run", "w", "Go."])).json.status).toBe("completed");
	const { requests } = box.model;
	expect(new Set(requests.map(taskOf)).size).toBe(3);
	const shared = requests.map(({ system, body, messages }) =>
		JSON.stringify([
			system,
			body.tools,
			messages[0].text.split("# This Task")[0],
			body.prompt_cache_key,
		]),
	);
	expect(new Set(shared).size).toBe(1);
	expect(requests[0].body.prompt_cache_key).toMatch(/^piw-/);
});
