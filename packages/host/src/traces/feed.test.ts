import { once } from "node:events";
import { createServer } from "node:net";
import { setImmediate } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { feedTraces, traceSettings } from "./feed.ts";

it.each([
	["http://me:s3cret@[::1]:4318/v1", { host: "::1", port: 4318 }],
	["http://localhost", { host: "localhost", port: 80 }],
	["localhost:4317", { host: "localhost", port: 4317 }],
	["unix:///run/otel.sock", undefined],
])("finds the collector in %s", (endpoint, collector) => {
	const env = { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" };
	expect(traceSettings(env)).toEqual({ collector, protocol: "grpc", sendsContent: false });
});

it("does not hold the owner's exit up for a collector that is down", async () => {
	const server = createServer().listen(0, "127.0.0.1");
	await once(server, "listening");
	vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
	server.close();
	const engine = { subscribe: (hear) => hear({ type: "run_started", runId: "gone" }) };
	const end = feedTraces(engine, () => ":memory:");
	expect(await Promise.race([end(), setImmediate("still waiting")])).toBeUndefined();
});
