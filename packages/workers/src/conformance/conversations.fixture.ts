import { readdirSync } from "node:fs";
import { callTool, createGate, hang, inOrder, MODELS, waitFor } from "@piw/testing";
import { expect, it } from "vitest";
import type { WorkerName } from "../internal.ts";
import { tool, useWorker } from "./harness.fixture.ts";

export function conversationTests(name: WorkerName) {
	it("streams text, reports usage and keeps the history across messages", async () => {
		const gate = createGate();
		async function* chunks() {
			yield "naïve\u2028";
			await gate.opened;
			yield "答え";
		}
		const { open, requests } = await useWorker(name, {
			script: inOrder({ text: chunks(), usage: { input: 900, output: 100 } }, "second"),
		});
		const { say, seen } = await open();
		const first = say("/not-a-command");
		await waitFor(() => seen.text === "naïve\u2028");
		gate.open();
		expect(await first).toEqual({ text: "naïve\u2028答え" });
		expect(seen.finished).toMatchObject([
			{
				usage: { tokens: 1000, costUsd: expect.closeTo(0.1), inputTokens: 900, outputTokens: 100 },
			},
		]);

		const long = `- ${"é€x".repeat(50_000)}`;
		expect(Buffer.byteLength(long)).toBeGreaterThan(300_000);
		expect(await say(long)).toEqual({ text: "second" });
		const history = requests[1].messages.map(({ text }) => text);
		expect(history).toEqual(["/not-a-command", "naïve\u2028答え", long]);
	});

	it("marks a reply that reached the output limit, and runs no call from one", async () => {
		const calls = [];
		const cut = { text: "half of", cutOff: true, usage: { input: 80, output: 100_000 } };
		const { open } = await useWorker(name, {
			script: inOrder({ ...cut, toolCalls: [{ name: "submit", input: {} }] }, cut, "whole"),
		});
		const { say } = await open({}, [tool("submit", async () => ({ text: `${calls.push(1)}` }))]);
		expect(await say("Go.")).toEqual({ text: "half of", cutOff: true });
		expect([await say("Again."), calls]).toEqual([{ text: "whole" }, []]);
	});

	it("runs the conversation's tools in the owning process", async () => {
		const calls = [];
		const { open, requests } = await useWorker(name, {
			script: inOrder(
				{ toolCalls: [{ name: "workflow", input: { value: "3 of 9" }, id: "call_7" }] },
				callTool("refuses"),
				callTool("throws"),
				callTool("submit"),
			),
		});
		const { say, seen } = await open({}, [
			tool("workflow", async (input, { callId }) => {
				calls.push({ input, callId });
				return { text: "update stored" };
			}),
			tool("refuses", async () => ({ text: "too fast", isError: true })),
			tool("throws", () => Promise.reject(new Error("no such source"))),
			tool("submit", async () => ({ text: "accepted", terminate: true })),
		]);
		expect(await say("Go.")).toEqual({ text: "" });
		expect(calls).toEqual([{ input: { value: "3 of 9" }, callId: "call_7" }]);
		expect(requests[3].toolResults).toEqual(["update stored", "too fast", "no such source"]);
		expect([requests.length, seen.admitted, seen.finished.length]).toEqual([4, 4, 4]);
	});

	it("announces each tool call, and runs none that the host refuses", async () => {
		const write = (path) => callTool("write", { path, content: "x" });
		const { open, box, requests } = await useWorker(name, {
			script: inOrder(
				write("@is\u3000allowed.txt"),
				callTool("bash", { command: "touch no" }),
				"Done.",
			),
		});
		const { say, host } = await open({ tools: ["write", "bash"] });
		const uses = [];
		host.beforeTool = async (use) => {
			if (uses.push(use) > 1) throw new Error("Not now.");
		};
		await say("Go.");
		// Pi 1.10 drops the @ and makes the space plain. Later versions take the path as it is.
		const files = readdirSync(box.project).filter((name) => name !== ".pi");
		expect(files).toEqual([expect.stringMatching(/^(is |@is\u3000)allowed\.txt$/)]);
		expect(uses).toEqual([{ name: "write", path: `${box.project}/${files[0]}` }, { name: "bash" }]);
		expect(requests[2].toolResults[1]).toBe("Not now.");
	});

	it("classifies each provider error, and repeats the very same request on retry", async () => {
		const { open, requests } = await useWorker(name, {
			piSettings: { retry: { enabled: true, baseDelayMs: 1, provider: { maxRetries: 3 } } },
			files: { "a.txt": "alpha" },
			script: inOrder(
				callTool("read", { path: "a.txt" }),
				{ status: 429, headers: { "retry-after": "7" } },
				{ status: 500 },
				{ text: "half an ans", drop: true },
				{ status: 429, code: "insufficient_quota" },
				{ status: 401 },
				"done",
				{ status: 400, message: "Unsupported parameter" },
			),
		});
		const { conversation, say, seen } = await open();
		const turns = [await say("Go.")];
		while (turns.at(-1).failure && turns.length < 9) turns.push(await conversation.retry());
		const kinds = ["throttled", "transient", "transient", "quota", "auth", undefined];
		expect(turns.map(({ failure }) => failure?.kind)).toEqual(kinds);
		expect(turns[0].failure.retryAfterMs).toBe(7000);
		expect(turns.at(-1).text).toBe("done");
		expect(seen.finished.map(({ failure }) => failure?.kind)).toEqual([undefined, ...kinds]);
		for (const { body } of requests.slice(2)) expect(body).toEqual(requests[1].body);

		expect((await say("More.")).failure).toEqual({
			kind: "fatal",
			message: expect.stringContaining("Unsupported parameter"),
		});
		expect(requests[7].messages.map(({ text }) => text)).toEqual([
			"Go.",
			"",
			"alpha",
			"done",
			"More.",
		]);
	});

	it("sends nothing that the host does not admit, and stays usable", async () => {
		const { open, requests } = await useWorker(name);
		const { conversation, host, say, seen } = await open();
		const { admit } = host;
		host.admit = () => Promise.reject(new Error("The budget is spent."));
		expect((await say("One.")).failure).toEqual({
			kind: "aborted",
			message: "The budget is spent.",
		});

		const gate = createGate();
		let asked = false;
		host.admit = () => {
			asked = true;
			return gate.opened.then(admit);
		};
		const waiting = say("Two.");
		await waitFor(() => asked);
		conversation.abort();
		expect((await waiting).failure.kind).toBe("aborted");
		gate.open();
		await waitFor(() => seen.finished.length === 1);
		expect(requests).toEqual([]);
		expect(await say("Three.")).toEqual({ text: "ok" });
	});

	it("aborts before a request, in a request and in a tool, and stays usable", async () => {
		let toolSignal: AbortSignal;
		const { box, open, requests } = await useWorker(name, {
			script: inOrder(hang, callTool("slow"), "back"),
		});
		const { conversation, say, seen } = await open({}, [
			tool("slow", (_, { signal }) => {
				toolSignal = signal;
				return hang();
			}),
		]);
		for (const ready of [
			() => {},
			() => box.model.waitForRequests(1),
			() => waitFor(() => toolSignal),
		]) {
			const turn = say("Go.");
			await ready();
			conversation.abort();
			expect((await turn).failure.kind).toBe("aborted");
		}
		await waitFor(() => requests[0].signal.aborted && toolSignal.aborted);
		expect(await say("Again.")).toEqual({ text: "back" });
		expect([requests.length, seen.admitted, seen.finished.length]).toEqual([3, 3, 3]);
	});

	it("admits and retries a compaction, and pays for none after a last answer", async () => {
		const full = { text: "first answer", usage: { input: 990_000, output: 10 } };
		const { open, requests } = await useWorker(name, {
			piSettings: { compaction: { keepRecentTokens: 1 } },
			script: ({ index, tools }) =>
				index === 0 ? full : index === 1 ? { status: 429 } : tools.length ? "second" : "SUMMARY",
		});
		const { conversation, say, seen } = await open({ model: MODELS.unpriced });
		await say("One.");
		expect(requests).toHaveLength(1);
		expect((await say("Two.")).failure.kind).toBe("throttled");
		expect(await conversation.retry()).toEqual({ text: "second" });
		expect(requests.at(-1).messages[0].text).toContain("SUMMARY");
		expect(seen.finished).toHaveLength(requests.length);
		expect(seen.text).toBe("first answersecond");
	});
}
