import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { scratchStore } from "../src/engine.fixture.ts";
import { openHelpdesk } from "./embed.ts";

async function startModel(answer) {
	const server = createServer(async (request, response) => {
		const { messages } = await json(request);
		const content = await answer(messages[1].content.match(/"ticket":"(\w+)"/)[1]);
		response.end(JSON.stringify({ choices: [{ message: { content } }] }));
	}).listen(0, "127.0.0.1");
	await once(server, "listening");
	onTestFinished(() => server.close().closeAllConnections());
	return `http://127.0.0.1:${server.address().port}`;
}

it("runs tickets side by side, takes an approval, and resumes after a restart", async () => {
	const asked = [];
	const baseUrl = await startModel((ticket) => {
		const hangs = ticket === "slow" && !asked.includes("slow");
		asked.push(ticket);
		return hangs ? new Promise(() => {}) : `{"text": "About ${ticket}"}`;
	});
	const lines = [];
	const options = {
		storePath: scratchStore(),
		baseUrl,
		model: "m",
		log: (line) => lines.push(line),
	};

	const before = openHelpdesk(options);
	const slow = before.draft("slow");
	const quick = await before.draft("quick");
	await expect.poll(() => asked).toContain("slow");
	await before.close();
	expect(quick.view.status).toBe("waiting");
	expect((await slow).view.reason.code).toBe("parked");

	const after = openHelpdesk(options);
	onTestFinished(() => after.close());
	const [resumed] = await after.resumed;
	expect(resumed.state.outputs.draft).toEqual({ text: "About slow" });
	const approved = await after.approve(quick.runId, "support");
	expect(approved.view.finalOutput).toEqual({
		approval: { by: "support" },
		draft: { text: "About quick" },
	});
	expect(asked.sort()).toEqual(["quick", "slow", "slow"]);
	expect(lines).toContain(`${quick.runId} task_completed draft`);
});
