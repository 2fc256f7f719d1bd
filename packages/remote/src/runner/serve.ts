import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, relative } from "node:path";
import {
	type OpenRunnerTools,
	type RemoteCall,
	type RunnerTaskTools,
	runSetup,
	type WorkspaceResult,
} from "@piw/engine/internal";
import { hashFile, inheritedEnv, isInside, realPathOf, toBytes } from "@piw/workspace/internal";
import type { Piece, Replica, Replicas } from "@piw/workspace/mirrors";
import type { Line, Order, ToOwner, ToRunner } from "../link/protocol.ts";
import { OutputPump } from "./output.ts";

const QUOTED_CHARS = 1_500;

interface Visit {
	order: Order;
	line: Line<ToOwner, ToRunner>;
	/** Aborts when the task is no longer this runner's. */
	signal: AbortSignal;
	replicas: Replicas;
	openTools: OpenRunnerTools;
}

function toolsIn(
	{ order, openTools }: Visit,
	{ root, objects, env }: Replica["paths"],
	folder: string,
): Promise<RunnerTaskTools> {
	const bounds = { root: order.mayWrite ? root : undefined, readable: [objects] };
	return openTools({ cwd: join(root, folder), checkout: root, bounds, env }, order);
}

function pumpFor({ line, order }: Visit, root: string): OutputPump {
	const [own, known] = [toBytes(root), toBytes(order.knownAs)];
	return new OutputPump((output) =>
		line.sendOutput(Buffer.from(output.toString("latin1").split(own).join(known), "latin1")),
	);
}

/**
 * Stands in for the copy of node_modules that a worktree gets on the owner's machine. An earlier
 * task may have written the install scripts, so it is confined. Gives what went wrong, if anything.
 */
async function install(
	visit: Visit,
	paths: Replica["paths"],
	pump: OutputPump,
): Promise<string | undefined> {
	for (const { folder, command } of visit.order.layout.installs) {
		const tools = await toolsIn(visit, paths, folder);
		let tail = "";
		const onOutput = (chunk: Uint8Array): unknown => {
			tail = (tail + Buffer.from(chunk).toString()).slice(-QUOTED_CHARS);
			return pump.add(chunk);
		};
		const exitCode = await tools.run(command, onOutput, visit.signal).finally(tools.close);
		if (exitCode !== 0) {
			return `[The project's packages are not installed: \`${command}\` in ${folder || "."} exited with ${exitCode}.\n${tail.toWellFormed().trim()}]\n\n`;
		}
	}
	return undefined;
}

async function prepare(visit: Visit): Promise<{ replica: Replica; notice?: string }> {
	const { order, line, signal, replicas } = visit;
	const { layout, setup, hasShell } = order;
	const installs = hasShell && layout.installs.length > 0 ? JSON.stringify(layout.installs) : "";
	let notice: string | undefined;
	async function setUp(cwd: string, paths: Replica["paths"]): Promise<boolean> {
		const pump = pumpFor(visit, paths.root);
		const log = (text: string): void => void pump.add(Buffer.from(text));
		try {
			if (setup)
				await runSetup(setup, { cwd, env: { ...inheritedEnv(), ...paths.env }, signal }, log);
			else notice = await install(visit, paths, pump);
			return notice === undefined;
		} finally {
			await pump.end();
		}
	}
	const command = setup ?? installs;
	const replica = await replicas.open({
		layout,
		setup: command ? { command, run: setUp } : undefined,
		async fetch(inbox, has) {
			if (!has && layout.listed.length === 0) return;
			await line.send({ type: "needs", has });
			await line.receive(inbox);
		},
	});
	return { replica, notice };
}

/** Makes a call, and gives the answer with the files that it may have changed. */
async function answer(
	{ order, signal }: Visit,
	{ paths: { root }, outbox }: Replica,
	tools: RunnerTaskTools,
	call: RemoteCall,
): Promise<[ToOwner & { result: WorkspaceResult }, AsyncIterable<Piece> | undefined]> {
	const { name, input, path: asked = "" } = call;
	const path = isInside(order.knownAs, asked) ? join(root, relative(order.knownAs, asked)) : asked;
	const result = await tools.call(call, signal);
	if (name === "bash") return [{ type: "done", result }, outbox.changes()];
	if (result.isError) return [{ type: "done", result }, undefined];
	const readHash = name === "read" ? hashFile(path, input) : undefined;
	const done = { type: "done", result, readHash } as const;
	if (name !== "write" && name !== "edit") return [done, undefined];
	// Pi's `edit` may have settled for a name that is spelled a little differently.
	if (!existsSync(path)) return [done, outbox.changes()];
	const written = realPathOf(path);
	return [done, outbox.only(isInside(root, written) ? [toBytes(relative(root, written))] : [])];
}

/** Serves one task from its first message to its last. Its commands have ended when this settles. */
export async function serve(visit: Visit): Promise<void> {
	const { order, line, signal } = visit;
	let { replica, notice } = await prepare(visit);
	const { paths, inbox, outbox } = replica;
	let tools: RunnerTaskTools | undefined;
	let reuse = false;
	try {
		await mkdir(join(paths.root, order.cwd), { recursive: true });
		tools = await toolsIn(visit, paths, order.cwd);
		await line.send(
			{ type: "ready" },
			order.layout.awaitsSetup ? replica.setupChanges() : undefined,
		);
		let hasCommands = false;
		while (!reuse) {
			const request = await line.receive(inbox);
			signal.throwIfAborted();
			await outbox.agreeBeforeWork(inbox.commit());
			if (request.type === "call") {
				const [done, files] = await answer(visit, replica, tools, request.call);
				if (request.call.name === "bash") {
					if (notice) done.result.content.unshift({ type: "text", text: notice });
					[hasCommands, notice] = [true, undefined];
				}
				await line.send(done, files);
			} else if (request.type === "run") {
				const pump = pumpFor(visit, paths.root);
				if (notice) await pump.add(Buffer.from(notice));
				[hasCommands, notice] = [true, undefined];
				const exitCode = await tools.run(request.command, pump.add, signal);
				await pump.end();
				await line.send({ type: "done", exitCode }, outbox.changes());
			} else {
				await tools.close();
				await line.send({ type: "done" }, hasCommands ? outbox.changes() : undefined);
				reuse = true;
			}
		}
	} finally {
		await tools?.close();
		await replica.close({ reuse });
	}
}
