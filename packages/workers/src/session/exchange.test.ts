import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { inOrder, waitFor } from "@piw/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { useWorker } from "../conformance/harness.fixture.ts";
import { PROVIDER_ERRORS } from "./provider-errors.fixture.ts";

const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "account" } };
/** Codex takes only a key that is shaped like a JWT. */
const KEY = `x.${btoa(JSON.stringify(claims))}.x`;

it.each(Object.entries(PROVIDER_ERRORS))(
	"sorts the errors of %s by what can be done about them, and sends each request once",
	async (api, errors) => {
		let requests = 0;
		const server = createServer((request, response) => {
			const [, { status, headers, body }] = errors[Math.min(requests++, errors.length - 1)];
			request.resume().on("end", () => response.writeHead(status, headers).end(body));
		});
		await once(server.listen(0, "127.0.0.1"), "listening");
		onTestFinished(() => void server.close());
		const baseUrl = `http://127.0.0.1:${server.address().port}`;
		const { box, open } = await useWorker("session", {
			piSettings: { transport: "sse", compaction: { enabled: false } },
		});
		vi.stubEnv("AWS_BEDROCK_FORCE_HTTP1", "1");
		vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
		vi.stubEnv("AWS_ENDPOINT_URL", baseUrl);
		const wire = { baseUrl, api, apiKey: KEY, models: [{ id: "m" }] };
		await box.write({
			[join(box.agentDir, "models.json")]: { providers: { wire, scripted: box.model.provider } },
		});
		const { say } = await open({ model: "wire/m" });

		for (const [index, [kind, { body }]] of errors.entries()) {
			const { failure } = await say("Go.");
			expect.soft(failure.kind, `${body}\n${failure.message}`).toBe(kind);
			expect(requests).toBe(index + 1);
		}
		expect(process.env.AWS_MAX_ATTEMPTS).toBeUndefined();
	},
);

it("shows a stream that carries nothing as a stall, and repeats the request", async () => {
	async function* keepAlives() {
		for (let beat = 0; beat < 2_000; beat++) yield new Promise((go) => setTimeout(go, 20, ""));
	}
	const { open, requests } = await useWorker("session", {
		piSettings: { httpIdleTimeoutMs: 1_000 },
		script: inOrder({ text: keepAlives() }, "At last."),
	});
	const { conversation, say, seen } = await open();
	expect((await say("Go.")).failure).toEqual({
		kind: "transient",
		message: "The model sent nothing for 1 s.",
	});
	// Keep-alives are no sign of life, so the task goes quiet.
	expect(seen.activity).toEqual([]);
	await waitFor(() => requests[0].signal.aborted);
	expect(await conversation.retry()).toEqual({ text: "At last." });
});
