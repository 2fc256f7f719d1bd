import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { WorkflowEngine } from "@piw/engine";
import { ownCommand } from "../project/own-process.ts";

const PROTOCOLS = ["http/protobuf", "http/json", "grpc"] as const;
/** For a container that ends with piw. Elsewhere the sender goes on alone after this. */
const LAST_SPANS_MS = 500;

export interface TraceSettings {
	/** Absent for an address that has no host, such as a Unix socket. */
	collector?: { host: string; port: number };
	protocol: (typeof PROTOCOLS)[number];
	/** Prompts, replies, tool calls' arguments and results, and the text of errors. */
	sendsContent: boolean;
}

/** Undefined if the environment asks for no traces. A `problem` means that none can be sent. */
export function traceSettings(env = process.env): TraceSettings | { problem: string } | undefined {
	const read = (name: string): string => env[`OTEL_${name}`]?.trim().toLowerCase() ?? "";
	const endpoint =
		env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim() || env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim();
	const isOff = read("SDK_DISABLED") === "true" || !/^$|\botlp\b/.test(read("TRACES_EXPORTER"));
	if (!endpoint || isOff) return undefined;
	const asked = read("EXPORTER_OTLP_TRACES_PROTOCOL") || read("EXPORTER_OTLP_PROTOCOL");
	const protocol = asked ? PROTOCOLS.find((each) => each === asked) : PROTOCOLS[0];
	if (!protocol) return { problem: `The OTLP protocol must be one of ${PROTOCOLS.join(", ")}.` };
	// The HTTP exporters would send to their default address instead.
	if (protocol !== "grpc" && !/^https?:$/.test(URL.parse(endpoint)?.protocol ?? "")) {
		return { problem: "The OTLP endpoint must be a URL that starts with http:// or https://." };
	}
	const content = read("INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT");
	const sendsContent = ["true", "span_only", "span_and_event"].includes(content);
	const url = URL.parse(/^https?:/.test(endpoint) ? endpoint : `https://${endpoint}`);
	const port = Number(url?.port || (url?.protocol === "http:" ? 80 : 443));
	const hasHost = url && !/^\w+:\//.test(endpoint.replace(/^https?:/, ""));
	const host = url?.hostname.replace(/^\[|\]$/g, "") ?? "";
	return { ...(hasHost && { collector: { host, port } }), protocol, sendsContent };
}

/**
 * Passes an engine's events to a process that makes spans of them. No run waits for a collector,
 * and the spans of an owner that is killed are still ended. Gives the function that ends the feed.
 */
export function feedTraces(engine: WorkflowEngine, storePath: () => string): () => Promise<void> {
	const settings = traceSettings();
	if (!settings || "problem" in settings) return async () => {};
	let sender: ChildProcess | undefined;
	/** Set once the sender has reached the collector. Resolves when it is done, or has lost it. */
	let sending: Promise<unknown> | undefined;

	function start(): ChildProcess {
		const [program, ...args] = ownCommand("traces-main");
		const child = process.getBuiltinModule("node:child_process").spawn(
			program,
			[...args, storePath()],
			// Its own group, so that Ctrl-C does not end it before the owner has parked its runs.
			{ detached: true, stdio: ["pipe", "pipe", "ignore"] },
		);
		const news = child.stdout as Socket | null;
		news?.unref().once("data", () => {
			sending = new Promise((resolve) => news.once("close", resolve));
		});
		for (const each of [child, child.stdin]) each?.on("error", () => {});
		child.unref();
		return child;
	}

	engine.subscribe((event) => {
		if (event.type === "run_started" || event.type === "run_resumed") sender ??= start();
		if (/^(run|task)_/.test(event.type)) sender?.stdin?.write(`${JSON.stringify(event)}\n`);
	});
	return async () => {
		sender?.stdin?.end();
		if (!sending) return;
		const timer = new AbortController();
		await Promise.race([sending, sleep(LAST_SPANS_MS, undefined, timer)]);
		timer.abort();
	};
}
