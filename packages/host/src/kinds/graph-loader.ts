import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import {
	type AnyWorkflow,
	messageOf,
	type Outline,
	type ResolveWorkflow,
	validateWorkflow,
	WorkflowError,
} from "@piw/engine";
import { type Folders, realPath, shownPath } from "../project/folders.ts";
import { hashSource } from "../workflows/source-hash.ts";
import { createImporter } from "./importer.ts";
import { findWorkflow, invalidWorkflow, scopeOf, toStoredPath } from "./lookup.ts";

export interface GraphWorkflow {
	definition: AnyWorkflow;
	outline: Outline;
	resolveWorkflow: ResolveWorkflow;
	/** The hash of the workflow's file, then of each that it includes. Bundled ones have none. */
	hashes: string[];
}

/** Called before a file's code runs. A rejection ends the loading. */
export type Admit = (file: { path: string; hash: string }) => Promise<void> | void;

/** Names the author's file and line, where the error or its stack has them. */
function explain(folders: Folders, path: string, error: unknown): Promise<Error> {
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

function adopt(homes: Map<AnyWorkflow, string>, workflow: AnyWorkflow, file: string): void {
	if (homes.has(workflow)) return;
	const { source, includes } = workflow as { source?: unknown; includes?: object };
	const home =
		typeof source === "string" && source.startsWith("file:") ? fileURLToPath(source) : file;
	homes.set(workflow, home);
	for (const include of Object.values(includes ?? {})) {
		const child = include?.workflow;
		if (child && typeof child === "object") adopt(homes, child, home);
	}
}

/** Imports a graph workflow and all that it includes, as they are on disk now, and checks them. */
export async function loadGraph(
	folders: Folders,
	entry: string,
	admit: Admit,
): Promise<GraphWorkflow> {
	const homes = new Map<AnyWorkflow, string>();
	const importFile = createImporter((exported, file) => adopt(homes, exported, file));
	const loaded = new Map<string, AnyWorkflow>();
	const hashes: string[] = [];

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
			hashes.push(admitted as string);
		}
		const workflow = Object(await importFile(file).catch(fail)).default;
		if (typeof workflow?.nodes !== "object") {
			await fail("It must have `export default defineWorkflow({...})`.");
		}
		loaded.set(file, workflow);
		return workflow;
	};

	const resolveWorkflow: ResolveWorkflow = async (ref, from) => {
		const base = dirname(homes.get(from) ?? entry);
		const { specPath, kind } = await findWorkflow(folders, ref, base);
		if (kind === "graph") return load(specPath);
		throw await invalidWorkflow(toStoredPath(folders, specPath), "Only a graph can be included.");
	};

	const definition = await load(entry);
	const outline = await validateWorkflow(definition, { resolveWorkflow }).catch(async (error) => {
		const isUnplaced = error instanceof WorkflowError && error.code === "invalid_workflow";
		if (!isUnplaced || "issues" in error) throw error;
		throw await invalidWorkflow(shownPath(folders, entry), error.message);
	});
	return { definition, outline, resolveWorkflow, hashes };
}
