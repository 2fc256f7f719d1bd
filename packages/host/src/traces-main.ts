import { closeSync, writeSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import {
	defaultResource,
	detectResources,
	envDetector,
	resourceFromAttributes,
} from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { WorkflowEngine } from "@piw/engine";
import { type TraceSettings, traceSettings } from "./traces/feed.ts";
import { type Span, Spans } from "./traces/spans.ts";

// The process that sends traces. It reads an owner's events on stdin, and the rest from the store.
// On stdout it says that the collector is up, so that the last spans are worth the owner's wait.

const EXPORTERS = {
	"http/protobuf": () => import("@opentelemetry/exporter-trace-otlp-proto"),
	"http/json": () => import("@opentelemetry/exporter-trace-otlp-http"),
	grpc: () => import("@opentelemetry/exporter-trace-otlp-grpc"),
};

const MAX_WAITING_SPANS = 100_000;
/** With these two, a batch stays under the 4 MB that a collector takes by default. */
const MAX_VALUE_CHARS = 16_000;
const BATCH_WITH_CONTENT = 40;

const { collector, protocol, sendsContent } = traceSettings() as TraceSettings;

function isCollectorUp(): Promise<boolean> {
	return new Promise((resolve) => {
		if (!collector) return resolve(true);
		const socket = connect(collector, () => {
			socket.destroy();
			resolve(true);
		});
		socket.unref().on("error", () => resolve(false));
	});
}

// The owner may have left already.
isCollectorUp()
	.then((isUp) => isUp && writeSync(1, "up"))
	.catch(() => {});
const { OTLPTraceExporter } = await EXPORTERS[protocol]();
let current: Span;
const provider = new TracerProvider({
	resource: defaultResource()
		.merge(resourceFromAttributes({ "service.name": "piw" }))
		.merge(detectResources({ detectors: [envDetector] })),
	idGenerator: { generateTraceId: () => current.traceId, generateSpanId: () => current.spanId },
	spanLimits: { attributeValueLengthLimit: MAX_VALUE_CHARS },
	spanProcessors: [
		new BatchSpanProcessor({
			// The last flush sends all that waits at once.
			exporter: new OTLPTraceExporter({ concurrencyLimit: MAX_WAITING_SPANS }),
			maxQueueSize: MAX_WAITING_SPANS,
			scheduledDelayMillis: 1000,
			...(sendsContent && { maxExportBatchSize: BATCH_WITH_CONTENT }),
		}),
	],
});
const tracer = provider.getTracer("piw");

function send(span: Span): void {
	current = span;
	const { traceId, parentId, error } = span;
	const parent = parentId && { traceId, spanId: parentId, traceFlags: TraceFlags.SAMPLED };
	const attributes = { ...span.attributes, ...(sendsContent && span.content) };
	const made = tracer.startSpan(
		span.name,
		{
			kind: attributes["gen_ai.operation.name"] === "chat" ? SpanKind.CLIENT : SpanKind.INTERNAL,
			startTime: new Date(span.startedAt),
			attributes: { ...attributes, "error.type": error?.type },
		},
		parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT,
	);
	const message = sendsContent ? error?.message : undefined;
	if (error) made.setStatus({ code: SpanStatusCode.ERROR, message });
	made.end(new Date(span.endedAt));
}

const engine = new WorkflowEngine({ storePath: process.argv[2] as string });
const spans = new Spans(engine.runs, send);
for await (const line of createInterface({ input: process.stdin })) {
	try {
		spans.see(JSON.parse(line));
	} catch {
		// The run was pruned, or its owner died in the middle of a line.
	}
}
void isCollectorUp().then((isUp) => isUp || closeSync(1));
spans.abandon(new Date().toISOString());
await engine.close();
// A batch that the collector refuses must not end the process while others are on their way.
await provider.shutdown().catch(() => {});
