import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { buffer } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { callTool, hang, inOrder, useSandbox, waitFor } from "../src/index.ts";
import { example } from "./examples.fixture.ts";
import { paste, putOnPath } from "./recipe.fixture.ts";

const script = (body) => `export const meta = { name: "audit", description: "d" };\n${body}`;

/** Takes each request's body, and never answers: to piw, this collector is as good as down. */
async function useCollector(create = createServer) {
	const received = [];
	const server = create(async (request) => {
		received.push({ path: request.url, headers: request.headers, body: await buffer(request) });
	});
	const sockets = [];
	server.on("connection", (socket) => sockets.push(socket));
	await once(server.listen(0, "127.0.0.1"), "listening");
	onTestFinished(() => {
		server.close();
		for (const socket of sockets) socket.destroy();
	});
	const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}` };
	const spans = () =>
		received
			.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans)
			.map((span) => ({
				...span,
				...Object.fromEntries(span.attributes.map((a) => [a.key, Object.values(a.value)[0]])),
			}));
	return { received, env, spans };
}

it("keeps a run in one trace across a kill, and sends its text only when asked to", async () => {
	const { received, env: endpoint, spans } = await useCollector();
	const env = {
		...endpoint,
		OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
		OTEL_EXPORTER_OTLP_HEADERS: "x-token=s3cret",
	};
	const box = await useSandbox({
		resident: false,
		files: { "a.js": script('return agent("PRIVATE prompt", { phase: "look" });') },
		script: inOrder(callTool("bash", { command: "echo PRIVATE; env" }), hang, "PRIVATE reply"),
	});
	const first = box.startPiw(["run", "a.js"], { env });
	const [, second] = await box.model.waitForRequests(2);
	expect(second.toolResults[0]).toMatch(/OTLP_PROTOCOL/);
	expect(second.toolResults[0]).not.toContain("s3cret");
	await first.kill();
	await waitFor(() => spans().some(({ name }) => name === "invoke_workflow audit"));
	expect(received.map(({ body }) => body).join()).not.toContain("PRIVATE");
	expect(received[0]).toMatchObject({ path: "/v1/traces", headers: { "x-token": "s3cret" } });

	const content = { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" };
	expect((await box.piw(["resume", "last"], { env: { ...env, ...content } })).exitCode).toBe(0);
	await waitFor(() => spans().filter(({ name }) => name === "invoke_workflow audit").length === 2);

	const all = spans();
	const tree = (parent) =>
		all
			.filter(({ parentSpanId, name }) => parentSpanId === parent && !name.startsWith("task "))
			.map((span) => [`${span.name} ${span["piw.status"] ?? ""}`.trim(), ...tree(span.spanId)]);
	expect(tree(undefined)).toEqual([
		[
			"invoke_workflow audit interrupted",
			["invoke_agent look interrupted", ["chat paid"], ["execute_tool bash"]],
			["invoke_workflow audit completed", ["invoke_agent look completed", ["chat paid"]]],
		],
	]);
	expect(new Set(all.map(({ traceId }) => traceId)).size).toBe(1);
	const last = all.findLast(({ name }) => name === "chat paid");
	expect(last).toMatchObject({
		"gen_ai.provider.name": "scripted",
		"gen_ai.usage.input_tokens": 80,
		"gen_ai.usage.output_tokens": 20,
		"gen_ai.usage.cost": expect.closeTo(0.01),
		"gen_ai.output.messages": expect.stringContaining("PRIVATE reply"),
	});
});

it.each([
	["", createServer, "/v1/traces", "application/x-protobuf"],
	[
		"grpc",
		createHttp2Server,
		"/opentelemetry.proto.collector.trace.v1.TraceService/Export",
		"application/grpc",
	],
])("sends by the protocol %j", async (protocol, create, path, type) => {
	const { received, env } = await useCollector(create);
	const box = await useSandbox({ resident: false });
	putOnPath(box, "piw");
	const lines = example("traces-send").replace(/http:\S+/, env.OTEL_EXPORTER_OTLP_ENDPOINT);
	const more = { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_SERVICE_NAME: "nightly" };
	expect((await paste(box, lines, { env: more })).exitCode).toBe(0);
	await waitFor(() => received.length > 0);
	expect(received[0]).toMatchObject({ path, headers: { "content-type": type } });
	expect(String(received[0].body)).toContain("nightly");
});
