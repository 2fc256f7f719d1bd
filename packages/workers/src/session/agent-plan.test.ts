import { dirname } from "node:path";
import { MODELS } from "@piw/testing";
import { describe, expect, it } from "vitest";
import { extensionWithTool, useWorker } from "../conformance/harness.fixture.ts";

describe("an agent's settings", () => {
	it("default to Pi's model, tools, project context and skills", async () => {
		const { box, check, open, requests } = await useWorker("session", {
			files: { "AGENTS.md": "HOUSE RULES" },
		});
		await box.write({
			[`${box.agentDir}/skills/tidy/SKILL.md`]: "---\nname: tidy\ndescription: TIDIES UP\n---\n",
		});
		expect(await check({})).toEqual({ model: MODELS.priced, thinking: "off", priced: true });
		await (await open({ systemPrompt: "BE BRIEF" })).say("Go.");
		await (await open({ inheritSkills: false, tools: ["read"] })).say("Go.");
		await (await open({ tools: [] })).say("Go.");
		expect(requests.map(({ tools }) => tools)).toEqual([
			["read", "bash", "edit", "write"],
			["read"],
			[],
		]);
		expect(requests[0].system).toMatch(/coding assistant.*BE BRIEF.*HOUSE RULES.*TIDIES UP/s);
		expect(requests[1].system).not.toContain("TIDIES UP");
	});

	it("lead to the thinking level that will really be used, and say when it differs", async () => {
		const { check, open } = await useWorker("session");
		expect((await check({ model: "thinker:high", thinking: "low" })).thinking).toBe("low");
		expect(await check({ model: "free:high" })).toEqual({
			model: MODELS.unpriced,
			thinking: "off",
			priced: false,
		});
		expect((await open({ model: "free:high" })).seen.stderr).toContain("no thinking level high");
	});

	it("do not fall back when Pi's default model is gone", async () => {
		const { check } = await useWorker("session", { piSettings: { defaultModel: "next" } });
		await expect(check({})).rejects.toThrow('no model "scripted/next"');
	});

	it("excuse an absent extension only for an optional tool", async () => {
		const { check, open } = await useWorker("session");
		const scraping = { extensions: ["packages/scraper"], tools: ["scrape"] };
		await expect(check(scraping)).rejects.toThrow("There is no extension at packages/scraper");
		await expect(check({ extensions: ["npm:absent"] })).rejects.toThrow(
			"no extension at npm:absent",
		);
		await expect(check({ tools: ["x"], optionalTools: { x: ["y"] } })).rejects.toThrow(
			"no tool named y",
		);
		const { seen } = await open({ ...scraping, optionalTools: { scrape: [] } });
		expect(seen.stderr).toContain("There is no extension at packages/scraper");
	});

	it("cannot name piw's own extension", async () => {
		const { check } = await useWorker("session", {
			files: { "piw/package.json": { name: "@piw/source-entry" }, "piw/e.ts": "throw 0;" },
		});
		await expect(check({ extensions: ["piw/e.ts"] })).rejects.toThrow("piw's own extension");
	});

	it("keep a bash tool that an extension supplies", async () => {
		const { box, open, requests } = await useWorker("session", {
			files: { "jail.ts": extensionWithTool("bash", '"jailed"') },
			script: ({ index }) => (index ? "ok" : { toolCalls: [{ name: "bash", input: {} }] }),
		});
		await (await open({ extensions: [`${box.project}/jail.ts`] })).say("Go.");
		expect(requests[1].toolResults).toEqual(["jailed"]);
	});

	it("take the project's own settings only once Pi trusts it", async () => {
		const files = { ".pi/settings.json": { defaultModel: "free" } };
		const untrusted = await useWorker("session", { files });
		expect((await untrusted.check({})).model).toBe(MODELS.priced);
		const { box, check } = await useWorker("session", { files });
		await box.write({ [`${box.agentDir}/trust.json`]: { [dirname(box.project)]: true } });
		expect((await check({})).model).toBe(MODELS.unpriced);
	});
});
