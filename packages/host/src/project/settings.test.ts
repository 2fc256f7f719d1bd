import { join } from "node:path";
import { expect, it } from "vitest";
import { graphFile, useHost } from "../host.fixture.ts";

const ECHO = { "workflows/echo.workflow.ts": graphFile("echo") };
const EMPTY = 'export const meta = { name: "s", description: "" };';

it("takes a flag over the project's setting, and that over the user's", async () => {
	const box = await useHost({ ...ECHO, ".pi/piw.json": '\ufeff{"budgetUsd": 2}\r\n' });
	await box.write({ [join(box.agentDir, "piw.json")]: { budgetUsd: 1, budgetTokens: 50 } });
	expect((await box.piw("run echo")).data.budget).toEqual({ usd: 2, tokens: 50 });
	expect((await box.start("run echo --budget-usd 3")).text).toContain("budget $3.00");
	expect((await box.piw("rerun last")).data.budget).toEqual({ usd: 3, tokens: 50 });
});

it("lets only the user's file open the network, and says so", async () => {
	const wide = { allowPrivateHosts: ["wiki.corp"], trustCustomFetch: true };
	const box = await useHost({ ...ECHO, ".pi/piw.json": wide });
	expect(await box.host.settings()).toEqual({});
	await box.piw("run echo");
	expect(box.logged[0]).toContain(".pi/piw.json: allowPrivateHosts is ignored");
	await box.write({ [join(box.agentDir, "piw.json")]: wide });
	expect(await box.host.settings()).toEqual(wide);
});

it.each([
	['{"budgetUSD": 1}', 'no setting "budgetUSD". Did you mean "budgetUsd"?'],
	['{"budgetUsd": "5"}', "budgetUsd must be a number."],
	['{"worker": "x"}', "worker must be one of session, process, pi-subagent."],
	['{\n"budgetUsd": 1,\n}', "is not JSON at line 3"],
	["[]", "must hold a JSON object"],
	["{\0}\0", "UTF-16"],
])("starts nothing with the settings %j", async (text, message) => {
	const { piw } = await useHost({ ...ECHO, ".pi/piw.json": text });
	expect(await piw("run echo")).toMatchObject({
		exitCode: 2,
		text: expect.stringContaining(message),
	});
});

it.each([
	[{}, { budgetUsd: 900 }, { usd: 10, unpricedTokens: 5e6 }],
	[{}, { budgetTokens: 9e9 }, { usd: 10, tokens: 5e6, unpricedTokens: 5e6 }],
	[{}, { budgetUsd: 2 }, { usd: 2, unpricedTokens: 1e6 }],
	[{ budgetUsd: 20 }, { budgetUsd: 900, budgetTokens: 7 }, { usd: 20, tokens: 7 }],
])("lets a project only lower the cap of a model's run: %j and %j", async (own, project, cap) => {
	const box = await useHost({ "s.js": EMPTY, ".pi/piw.json": project });
	await box.write({ [join(box.agentDir, "piw.json")]: own });
	expect((await box.piw("run s.js", { by: "model" })).data.budget).toEqual(cap);
});
