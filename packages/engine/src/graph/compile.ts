import { WorkflowError } from "../model/errors.ts";
import type { Outline, OutlineEdge } from "../model/outline.ts";
import { checkWorkflow } from "./define.ts";
import { kindOf, type NodeKind } from "./nodes.ts";
import type {
	AnyWorkflow,
	WorkflowDefinition,
	WorkflowEdge,
	WorkflowExit,
	WorkflowInclude,
	WorkflowNode,
} from "./types.ts";

const MAX_INCLUDE_DEPTH = 32;
const MAX_STOPS = 100_000;

/** Finds the workflow that an include names. `from` is the workflow that includes it. */
export type ResolveWorkflow = (
	ref: string,
	from: AnyWorkflow,
) => AnyWorkflow | Promise<AnyWorkflow>;

/** A place that a run can be at. Inside the include `m`, its id starts with `m/`. */
export type Stop = { id: string; mount?: string; edge?: WorkflowEdge } & (
	| { kind: NodeKind; node: WorkflowNode }
	| { kind: "include"; include: WorkflowInclude; child: WorkflowDefinition }
	| { kind: "exit"; name: string; exit: WorkflowExit }
);

/** A workflow with its includes laid flat, and every edge checked. */
export interface Graph {
	workflow: WorkflowDefinition;
	stops: Map<string, Stop>;
}

export async function compileGraph(
	workflow: AnyWorkflow,
	resolve?: ResolveWorkflow,
): Promise<Graph> {
	const stops = new Map<string, Stop>();
	await mount(workflow, undefined, { stops, resolve, ancestors: [] });
	return { workflow: workflow as WorkflowDefinition, stops };
}

interface Compilation {
	stops: Map<string, Stop>;
	resolve: ResolveWorkflow | undefined;
	ancestors: AnyWorkflow[];
}

function invalid(workflow: AnyWorkflow, problem: string): WorkflowError {
	return new WorkflowError("invalid_workflow", `Workflow "${workflow.name}": ${problem}`);
}

function targetsOf(edge: WorkflowEdge | undefined): [label: string | undefined, to: string][] {
	if (!edge) return [];
	return "to" in edge ? [[undefined, edge.to]] : Object.entries(edge.switch.cases);
}

async function mount(
	any: AnyWorkflow,
	at: string | undefined,
	compilation: Compilation,
): Promise<void> {
	checkWorkflow(any);
	const workflow = any as WorkflowDefinition;
	const prefix = at === undefined ? "" : `${at}/`;
	const local = new Map<string, Stop>();
	for (const [name, node] of Object.entries(workflow.nodes)) {
		local.set(name, { id: prefix + name, mount: at, kind: kindOf(node), node });
	}
	const ancestors = [...compilation.ancestors, workflow];
	for (const [name, include] of Object.entries(workflow.includes ?? {})) {
		if (local.has(name)) throw invalid(workflow, `"${name}" is both a node and an include`);
		const child = await findChild(name, include, { ...compilation, ancestors });
		const id = prefix + name;
		const edge = { from: id, to: `${id}/${child.startAt}` };
		local.set(name, { id, mount: at, kind: "include", include, child, edge });
		for (const [exitName, exit] of Object.entries(child.exits ?? {})) {
			const stop = {
				id: `${id}.${exitName}`,
				mount: id,
				kind: "exit",
				name: exitName,
				exit,
			} as const;
			local.set(`${name}.${exitName}`, stop);
		}
	}
	linkEdges(workflow, local, prefix);
	linkExits(workflow, local, at);
	for (const stop of inVisitOrder(workflow, local)) {
		compilation.stops.set(stop.id, stop);
		if (compilation.stops.size > MAX_STOPS) throw invalid(workflow, `has over ${MAX_STOPS} nodes`);
		if (stop.kind === "include") await mount(stop.child, stop.id, { ...compilation, ancestors });
	}
}

async function findChild(
	name: string,
	{ workflow: ref, contract }: WorkflowInclude,
	{ resolve, ancestors }: Compilation,
): Promise<WorkflowDefinition> {
	const parent = ancestors.at(-1) as AnyWorkflow;
	const child = typeof ref === "string" ? await resolve?.(ref, parent) : ref;
	if (!child)
		throw invalid(parent, `includes.${name} names "${ref}", which cannot be looked up here`);
	checkWorkflow(child);
	const same = (other: AnyWorkflow): boolean =>
		other === child ||
		(child.source !== undefined && other.source === child.source && other.name === child.name);
	if (ancestors.some(same) || ancestors.length > MAX_INCLUDE_DEPTH) {
		const names = [...new Set(ancestors.map((ancestor) => ancestor.name)), child.name];
		throw invalid(
			parent,
			`includes form a cycle, or nest over ${MAX_INCLUDE_DEPTH} deep: ${names.join(" → ")}`,
		);
	}
	const contractId = typeof contract === "object" ? contract.contractId : contract;
	if (contract !== undefined && (contractId === undefined || child.contractId !== contractId)) {
		throw invalid(
			parent,
			`includes.${name} must have its contract's contractId (${contractId ?? "none is set"})`,
		);
	}
	if (child.worktree && !ancestors[0]?.worktree) {
		throw invalid(
			parent,
			`includes.${name} needs a worktree, so set worktree on the outermost workflow`,
		);
	}
	if (!child.exits) throw invalid(child, "must declare exits to be included");
	return child as WorkflowDefinition;
}

function linkEdges(workflow: WorkflowDefinition, local: Map<string, Stop>, prefix: string): void {
	const target = (name: string, field: string): string => {
		const stop = local.get(name);
		if (stop && stop.kind !== "exit") return stop.id;
		const known = [...local].filter(([, stop]) => stop.kind !== "exit").map(([id]) => id);
		throw invalid(
			workflow,
			`${field}: no node "${name}". The nodes are ${known.slice(0, 30).join(", ")}.`,
		);
	};
	target(workflow.startAt, "startAt");
	workflow.edges.forEach((edge, index) => {
		const field = `edges[${index}]`;
		const stop = local.get(edge.from);
		if (!stop) throw invalid(workflow, `${field}.from: no node or exit "${edge.from}"`);
		if (stop.kind === "include") {
			throw invalid(
				workflow,
				`${field}.from: leave an include by an exit, as "${edge.from}.<exit>"`,
			);
		}
		if (stop.edge)
			throw invalid(workflow, `${field}: "${edge.from}" has two edges. Use one switch.`);
		const from = prefix + edge.from;
		if ("to" in edge) {
			stop.edge = { from, to: target(edge.to, `${field}.to`) };
			return;
		}
		const cases = targetsOf(edge).map(([label, to]) => [
			label,
			target(to, `${field}.switch.cases.${label}`),
		]);
		stop.edge = { from, switch: { on: edge.switch.on, cases: Object.fromEntries(cases) } };
	});
}

function linkExits(
	workflow: WorkflowDefinition,
	local: Map<string, Stop>,
	at: string | undefined,
): void {
	if (!workflow.exits) return;
	const ends = new Map([...local].filter(([, stop]) => !stop.edge));
	for (const [name, { from }] of Object.entries(workflow.exits)) {
		const stop = ends.get(from);
		if (!stop)
			throw invalid(workflow, `exits.${name}.from must be an end node that no other exit uses`);
		ends.delete(from);
		if (at !== undefined) stop.edge = { from: stop.id, to: `${at}.${name}` };
	}
	if (ends.size > 0)
		throw invalid(workflow, `these end nodes need an exit: ${[...ends.keys()].join(", ")}`);
}

/** Reverse postorder, in which a branch stays together and comes before the node where it rejoins. */
function inVisitOrder(workflow: WorkflowDefinition, local: Map<string, Stop>): Stop[] {
	const next = new Map(
		workflow.edges.map((edge) => [edge.from, targetsOf(edge).map(([, to]) => to)]),
	);
	const seen = new Set<string>();
	const path: { stop: Stop; ahead: string[] }[] = [];
	const enter = (name: string): void => {
		const stop = local.get(name) as Stop;
		const exits = stop.kind === "include" ? Object.keys(stop.child.exits ?? {}) : [];
		seen.add(name);
		path.push({ stop, ahead: next.get(name) ?? exits.map((exit) => `${name}.${exit}`) });
	};
	const order: Stop[] = [];
	enter(workflow.startAt);
	for (let here = path.at(-1); here; here = path.at(-1)) {
		const to = here.ahead.pop();
		if (to === undefined) {
			order.push(here.stop);
			path.pop();
		} else if (!seen.has(to)) enter(to);
	}
	const unreachable = [...local.keys()].filter((name) => !seen.has(name));
	if (unreachable.length > 0) throw invalid(workflow, `no edge leads to ${unreachable.join(", ")}`);
	return order.reverse();
}

/** The first group is where a run starts. */
export function outlineOf({ stops }: Graph, models?: ReadonlyMap<string, string>): Outline {
	const edges: OutlineEdge[] = [];
	const groups = [...stops.values()].map((stop) => {
		for (const [label, to] of targetsOf(stop.edge))
			edges.push({ from: stop.id, to, kind: "route", label });
		const node = "node" in stop ? stop.node : undefined;
		return {
			id: stop.id,
			kind: stop.kind === "assistant" ? "agent" : stop.kind,
			parent: stop.mount,
			grows: "per-visit" as const,
			model: models?.get(stop.id),
			statusDetail: node?.statusDetail,
		};
	});
	return { width: 1, groups, edges };
}

/** Makes every check that starting the workflow would, runs no node, and gives its outline. */
export async function validateWorkflow(
	workflow: AnyWorkflow,
	options: { resolveWorkflow?: ResolveWorkflow } = {},
): Promise<Outline> {
	return outlineOf(await compileGraph(workflow, options.resolveWorkflow));
}
