/** Each package's folders, lowest first. A folder imports only from those before it. */
const LAYERS = {
	engine: ["model", "kernel", "agents", "read", "shell", "graph"],
	kit: ["base", "quotes", "review"],
	host: ["project", "traces", "kinds", "controllers", "operations", "syntax", "commands"],
	"pi-extension": ["pi", "conversation", "runs"],
	remote: ["link", "owner", "runner"],
	code: ["modules", "thread", "replay"],
	controllers: ["model", "store", "hosting", "bundled"],
	scripts: ["source", "sandbox", "calls", "plan"],
	stages: [
		...["spec", "compile", "load", "steps"],
		...["findings", "direct", "execution", "decision", "controller"].map(
			(name) => `dynamic/${name}`,
		),
		...["plan", "folder"],
	],
	tasks: ["values", "output", "sources", "place", "agents", "brief", "command"],
	views: ["style", "run", "text", "live", "board", "report"],
	workers: ["base", "pi", "session", "bridge"],
	workspace: ["git", "reads", "branches", "apply", "checkouts", "mirrors", "confinement"],
};

const layerRules = Object.entries(LAYERS).flatMap(([name, folders]) =>
	folders.slice(0, -1).map((folder, index) => ({
		name: `${name}-layers`,
		severity: "error",
		from: { path: `^packages/${name}/src/${folder}/` },
		to: { path: `^packages/${name}/src/(${folders.slice(index + 1).join("|")})/` },
	})),
);

module.exports = {
	forbidden: [
		{ name: "file-circle", severity: "error", from: {}, to: { circular: true } },
		{ name: "folder-circle", severity: "error", scope: "folder", from: {}, to: { circular: true } },
		...layerRules,
		{
			name: "workflows-layers",
			comment: "A bundled workflow's folder stands on `lib`, and on no other workflow's.",
			severity: "error",
			from: { path: "^workflows/([^/]+)/" },
			to: { path: "^workflows/[^/]+/", pathNot: "^workflows/($1|lib)/" },
		},
		{
			name: "engine-top",
			comment: "The files that assemble an engine, and its test kit, sit above all the layers.",
			severity: "error",
			from: { path: `^packages/engine/src/(${LAYERS.engine.join("|")})/` },
			to: { pathNot: `^packages/engine/src/(${LAYERS.engine.join("|")})/` },
		},
	],
	options: {
		// Imports between packages are left to `turbo boundaries`.
		includeOnly: "^(packages/[^/]+/src|workflows)/",
		exclude: ["/(node_modules|dist)/", "\\.(test|test-d|fixture)\\.ts$"],
		// Type-only imports count too.
		tsPreCompilationDeps: true,
	},
};
