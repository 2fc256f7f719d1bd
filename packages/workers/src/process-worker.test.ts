import { join } from "node:path";
import { MODELS } from "@piw/testing";
import { describe, expect, it } from "vitest";
import { useWorker } from "./conformance/harness.fixture.ts";
import { conformanceTests } from "./conformance/suite.fixture.ts";

describe("the process worker", () => conformanceTests("process"));

it("keeps to the model that it checked when Pi's default changes, and checks it only once", async () => {
	const { box, check, open, requests } = await useWorker("process");
	const { model, thinking } = await check({});
	const settings = join(box.agentDir, "settings.json");
	await box.write({ [settings]: "{,}" });
	expect((await check({ model, thinking })).model).toBe(MODELS.priced);
	await box.write({ [settings]: { defaultProvider: "scripted", defaultModel: "thinker" } });
	await (await open()).say("Go.");
	expect(requests).toMatchObject([{ model: "paid" }]);
});
