import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { scanModule } from "@piw/code/internal";
import {
	type AnyWorkflow,
	compileGraph,
	holdDuringRuns,
	messageOf,
	needsWorker,
	type Outline,
	outlineOf,
	type ResolveWorkflow,
	WorkflowError,
} from "@piw/engine/internal";
import { invalidWorkflow } from "../project/errors.ts";
import { type Folders, type Project, realPath, shownPath } from "../project/folders.ts";
import { scopeOf, toStoredPath } from "../project/sources.ts";
import { createImporter, type Importer, importedFile, MissingImport } from "./importer.ts";
import type { Source } from "./kind.ts";

export interface GraphWorkflow {
	definition: AnyWorkflow;
	outline: Outline;
	/** Its steps cannot be turns of the user's own conversation. */
	needsWorker: boolean;
	resolveWorkflow: ResolveWorkflow;
	/** The hash of the workflow's file, then of each that it includes. Bundled ones have none. */
	hashes: string[];
}

function hashOf(parts: Iterable<string>): string {
	const hash = createHash("sha256");
	for (const part of parts) hash.update(`${part.length}:${part}`);
	return hash.digest("hex");
}

/**
 * Identifies a module and the files that it imports by path, without running any of them. It does
 * not depend on where they lie or on their line endings. Packages and bundled files are left out.
 */
export function hashSource(folders: Folders, entry: string): string {
	const files = new Set([realPath(entry)]);
	const sources: string[] = [];
	for (const file of files) {
		const source = new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n");
		sources.push(source);
		if (file.endsWith(".json")) continue;
		// A syntax error is left to the loader, which reports it.
		for (const { specifier } of scanModule(file, source).imports) {
			const imported = importedFile(specifier, file);
			if (imported && scopeOf(folders, imported) !== "bundled") files.add(realPath(imported));
		}
	}
	return hashOf(sources);
}

/** Names the author's file and line, where the error or its stack has them. */
export function explain(folders: Folders, path: string, error: unknown): Promise<Error> {
	if (error instanceof MissingImport) {
		const { file, ...place } = error.place;
		return invalidWorkflow(shownPath(folders, file), error.message, place);
	}
	const parse = /^ParseError: (.*?)\s*\n\s*(.+):(\d+):(\d+)$/s.exec(messageOf(error));
	if (parse) {
		const [, message = "", file = path, line, column] = parse;
		const place = { line: Number(line), column: Number(column) + 1 };
		return invalidWorkflow(shownPath(folders, file), message, place);
	}
	const stack = error instanceof Error ? (error.stack ?? "") : "";
	const line = /^\d+/.exec(stack.split(`${path}:`)[1] ?? "")?.[0];
	const [message = ""] = messageOf(error).split("\nRequire stack:");
	const place = line ? { line: Number(line), column: 1 } : {};
	return invalidWorkflow(shownPath(folders, path), message, place);
}

/** Imports a graph workflow and all that it includes, as they are on disk now, and checks them. */
export async function loadGraph(project: Project, source: Source): Promise<GraphWorkflow> {
	const { graphHosting } = project;
	const admitted = new Map<string, string>();
	// A bundled graph is piw's own code.
	if (!graphHosting || scopeOf(project, source.path) === "bundled") {
		return loadWith(createImporter(), project, source, admitted);
	}
	const { RemoteGraph } = await import("./remote-graph.ts");
	const remote = new RemoteGraph(graphHosting, () => {
		const [changed] =
			admitted.entries().find(([file, hash]) => hashSource(project, file) !== hash) ?? [];
		if (changed === undefined) return;
		throw new Error(
			`The workflow's code has to be loaded again, but ${shownPath(project, changed)} or a file that it imports has changed. Undo the change and resume, or rerun.`,
		);
	});
	try {
		const graph = await loadWith(remote, project, source, admitted);
		holdDuringRuns(graph.definition, () => remote.hold());
		return graph;
	} catch (error) {
		await remote.close();
		throw error;
	}
}

/** `hashes` gets the hash with which each file was admitted. */
async function loadWith(
	importer: Importer,
	folders: Folders,
	{ path: entry, admit, find }: Source,
	hashes: Map<string, string>,
): Promise<GraphWorkflow> {
	const loaded = new Map<string, AnyWorkflow>();

	const load = async (path: string): Promise<AnyWorkflow> => {
		const file = realPath(path);
		const known = loaded.get(file);
		if (known) return known;
		const fail = async (error: unknown): Promise<never> => {
			throw await explain(folders, file, error);
		};
		if (scopeOf(folders, path) !== "bundled") {
			const read = (): Promise<string> => (async () => hashSource(folders, file))().catch(fail);
			let admitted: string | undefined;
			// A person may take minutes to answer, and the file may change meanwhile.
			for (let hash = await read(); hash !== admitted; hash = await read()) {
				await admit({ path, hash });
				admitted = hash;
			}
			hashes.set(file, admitted as string);
		}
		const exports = Object(await importer.importFile(file).catch(fail));
		const workflow = exports.default;
		if (typeof workflow?.nodes !== "object") {
			await fail(
				Object.hasOwn(exports, "default")
					? "Its default export is not a workflow. It must be what `defineWorkflow({...})` returns."
					: "It must have `export default defineWorkflow({...})`.",
			);
		}
		loaded.set(file, workflow);
		return workflow;
	};

	const resolveWorkflow: ResolveWorkflow = async (ref, from) => {
		const base = dirname(importer.homes.get(from) ?? entry);
		const { specPath, kind } = await find(ref, base);
		if (kind === "graph") return load(specPath);
		throw await invalidWorkflow(toStoredPath(folders, specPath), "Only a graph can be included.");
	};

	const definition = await load(entry);
	const graph = await compileGraph(definition, resolveWorkflow).catch(async (error) => {
		const isUnplaced = error instanceof WorkflowError && error.code === "invalid_workflow";
		if (!isUnplaced || "issues" in error) throw error;
		throw await invalidWorkflow(shownPath(folders, entry), error.message);
	});
	return {
		definition,
		outline: outlineOf(graph),
		needsWorker: needsWorker(graph),
		resolveWorkflow,
		hashes: [...hashes.values()],
	};
}
