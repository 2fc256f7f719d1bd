import { action, defineWorkflow } from "@piw/engine";
import { expect, it } from "vitest";
import { useHost } from "../host.fixture.ts";
import { traceSettings } from "./feed.ts";
import { Spans } from "./spans.ts";

async function useSpans(files) {
	const box = await useHost(files);
	const sent = [];
	const spans = new Spans(box.host.engine.runs, (span) => sent.push(span));
	box.host.engine.subscribe((event) => /^(run|task)_/.test(event.type) && spans.see(event));
	const runs = () => sent.filter(({ name }) => name.startsWith("invoke_workflow"));
	return { ...box, sent, runs };
}

it("puts a continuation under the run that waited, and gives a rerun a trace of its own", async () => {
	const { piw, runs } = await useSpans({
		"g.ts": `import { checkpoint, compute, defineWorkflow } from "@piw/engine";
			export default defineWorkflow({
				name: "g", startAt: "ask", edges: [{ from: "ask", to: "end" }],
				nodes: { ask: checkpoint({}), end: compute({ run: () => 1 }) },
			});`,
	});
	await piw("run g.ts");
	await piw("answer last yes");
	await piw("rerun last");
	const [first, continuation, rerun] = runs();
	expect(first).toMatchObject({ parentId: undefined, attributes: { "piw.status": "waiting" } });
	expect(continuation).toMatchObject({ traceId: first.traceId, parentId: first.spanId });
	expect(rerun.traceId).not.toBe(first.traceId);
});

it("makes the root of a run that began parked when it is taken up, and marks its failure", async () => {
	const { host, sent, runs } = await useSpans();
	const only = action({ run: () => Promise.reject(new Error("private")) });
	const workflow = defineWorkflow({ name: "g", startAt: "only", edges: [], nodes: { only } });
	const { runId } = await host.engine.run(workflow, {}, { parked: true });
	expect(sent).toEqual([]);
	await (await host.engine.resume(runId, workflow)).done;
	expect(runs()).toMatchObject([{ parentId: undefined, attributes: { "piw.status": "failed" } }]);
	expect(sent[0]).toMatchObject({ parentId: runs()[0].spanId, error: { message: "private" } });
});

it.each([
	[{}, undefined],
	[{ OTEL_EXPORTER_OTLP_ENDPOINT: " " }, undefined],
	[{ OTEL_EXPORTER_OTLP_ENDPOINT: "http://c", OTEL_SDK_DISABLED: "TRUE" }, undefined],
	[{ OTEL_EXPORTER_OTLP_ENDPOINT: "http://c", OTEL_TRACES_EXPORTER: "none" }, undefined],
	[{ OTEL_EXPORTER_OTLP_ENDPOINT: "c:4318" }, { problem: expect.stringMatching(/http:/) }],
	[
		{ OTEL_EXPORTER_OTLP_ENDPOINT: "http://c", OTEL_EXPORTER_OTLP_PROTOCOL: "thrift" },
		{ problem: expect.stringMatching(/one of/) },
	],
])("sends nothing under %j", (env, settings) => expect(traceSettings(env)).toEqual(settings));
