// What an editor shows for each key of a spec. `pnpm schema` writes these into workflow.schema.json.
// A name is the end of a key's path, which begins with the kind of its stage. The longest name wins.

const TOP = {
	$schema: "Where an editor finds this schema.",
	schemaVersion: "Always 1.",
	"spec.name": "The name to display. The default is the file's, or the folder's for spec.json.",
	description: "What the workflow does, as `piw list` shows it.",
	defaultTask: "The task of a run that is given none. Without this key, a task is required.",
	input:
		"Any JSON. Helpers receive it, and prompts show it if it is an object. --input-json overrides it, key by key if both are objects.",
	defaults:
		"Settings for all stages. A dag or loop, a stage and `each` override them, in that order.",
	backend: "Has one value only, so it can be left out. --worker chooses how Pi runs.",
	"backend.type": "Only local-pi.",
	"backend.mode": "Only headless.",
	roles: "Named texts for the prompt's `# Role Context`. `piw roles` shows the result.",
	"roles.fromAgent": "Takes sections from this agent's file.",
	"roles.includeSections":
		"The headings to take, by their leading words. The default is Core Principles, Domain Expertise, Safety Review, Rules and Research Manifest.",
	"roles.excludeSections":
		"Headings to leave out. Those on output format, exit criteria, delegation and orchestration are always left out.",
	"roles.prompt": "Text to add after the sections.",
	"roles.maxChars": "Where the role is cut. The default is 12,000.",
	artifactGraph: "The stages, and how they run together.",
	"artifactGraph.stages": "The stages. List each after those that it follows.",
	"artifactGraph.maxConcurrency":
		"How many tasks run at once. It overrides defaults.maxConcurrency. The default is 16, which is also the most without runners. With them, the setting runners.maxConcurrency gives the default.",
	failFast:
		"Cancels everything unfinished at the first failure. By default, whatever does not need the failed task goes on.",
	cancelSiblingsOnFailure:
		"With failFast, cancels every task but the stages downstream. Those follow their sourcePolicy.",
	cancelDescendantsOnParentFailure:
		"With failFast, cancels the stages downstream, partial ones too. Other work goes on.",
};

const STAGE = {
	id: "The stage's name: letters, digits, _ and -.",
	"single.type": "One agent, which sees the person's task. The key of its task is ID.main.",
	"reduce.type": "One agent that joins its sources. The key of its task is ID.main.",
	prompt: "The agent's instructions.",
	injectRuntimeTask:
		"Whether the prompt carries the person's task. The default is true for a single stage, and false for others.",
	from: "Earlier siblings to wait for and to receive as sources. A top-level stage with neither from nor after receives the one before it.",
	after:
		"Earlier siblings to wait for. A helper receives them as sources, and an agent does not. [] starts the stage at once.",
	sourcePolicy:
		"require-success, the default, skips the stage unless all that it waits for succeeded. success means the same. partial runs the stage anyway.",
	when: "A condition on earlier siblings, which the stage waits for. If it is false, the stage is skipped. That counts as a success and supplies no source, and later stages run. But if a stage that it tests has failed, the failure is passed on, even under partial.",
	all: "True if all of these conditions are.",
	any: "True if any of these conditions is.",
	"condition.stage":
		"The stage whose control is tested. A foreach's is {total, completed, failed}. Of several tests in one object, only the first of exists, equals, notEquals and lengthEquals counts.",
	"condition.source": "Another name for stage.",
	"condition.path":
		"The value to test, such as $.plan.items. There are no brackets or wildcards. An accented letter matches in either Unicode form.",
	exists: "true tests that the value is there, and false that it is not.",
	equals: "The value is there, and equals this JSON.",
	notEquals: "The value is there, and differs from this JSON.",
	lengthEquals: "The value is an array or a string of this length.",
	diff: "Shows an agent the net diff of the changes before it. Past 50,000 characters, the agent reads on with a tool. A helper gets the diff as context.diff.",
};

const SETTINGS = {
	agent:
		"The agent's file name (team/lint.md is team.lint), its name, or package.name. The default is scout.",
	model:
		"provider/id, an id, or a part that only one model has. Add :level for a thinking level. --model overrides it. The default is the agent's, and then the chat's or Pi's.",
	thinking:
		"The thinking level. --thinking overrides it. The default is the agent's. An agent that gets the chat's model gets its level too.",
	tools:
		"The tools to allow, within the agent's own list, which is the default. A bare name takes its details from an object for the same tool further out, such as in defaults. An agent that may use web_search or fetch_content may use their workflow_web_* successors.",
	"tools.name": "The tool's name.",
	classification:
		"What the tool can do. A tool with no class blocks the run at its start, as needs_attention. Built-in classes cannot be changed: bash is mutation-capable, and edit and write are write-capable. read, grep, find, ls, lsp_diagnostics, lsp_navigation, ast_grep_search and the web tools are read-only.",
	extensions:
		"The Pi extensions that provide the tool: package sources, or paths from the project.",
	optional: "Lets the tool, and its extension, be missing.",
	fallbackTools:
		"Tools to allow when this one is missing. The agent must allow them too. One of piw's web tools is given either way.",
	role: "The roles that the prompt shows. The default is all of them.",
	inputKeys:
		"The keys of input that the prompt shows. A change to another key does not make the agent run again. The default is all keys, less those that a shell stage uses and the prompt does not name.",
	progressTool:
		"With false, the agent gets no workflow tool to report its progress with. That saves about 150 tokens in each request of a short task.",
	readOnly: "The agent can change nothing. The default is the agent's, or false.",
	writable:
		"Paths outside its own place where the task may write too, once a person has allowed that.",
	runsOn: "The label of the runner that the task needs, or local. By default, any runner will do.",
	cwd: "The working folder, relative to the project.",
	maxRuntimeMs: "The time for each task. The default is 30 minutes.",
	maxConcurrency:
		"How many items of a foreach run at once. Set it on the foreach or on a dag around it. The default is the run's limit.",
	approvalMode:
		"With on-request, a tool that is not read-only needs a person's approval when the run starts or resumes. Without that, the run is blocked as pending_approval. The default is non-interactive.",
	fast: "Both values mean off.",
	worktreePolicy:
		"auto, the default, isolates every agent but one that is readOnly and has no bash. on always isolates, and a helper takes it only from its own stage. off works in your own files, and so sees no worktree's changes. Outside a git repository, a run that needs a worktree fails at its start, as worktree_failed.",
	worktreeSetup:
		"A shell command that prepares a worktree, such as npm ci. What it makes is not part of the task's changes.",
	worktreeFiles:
		"Your ignored files to copy into a worktree before its setup, as paths or globs from the project, such as .env.",
	worktreeBase:
		"checkout starts from your files alone, without earlier stages' changes. upstream starts from those changes, and gives the stage a worktree even if there are none.",
};

const KINDS = {
	"foreach.type":
		"One agent for each item of an array. The tasks are ID.ITEM, under ID.item. ITEM is the item's string id in lower case, cut at 64 characters, with a dash for anything but a-z0-9_.-. If an earlier item has that name, a hash is added. Items with no id are item-001, item-002 and so on.",
	"foreach.prompt": "Instructions that come before each.prompt.",
	"foreach.from": "Where the items are. With no items, the stage completes at once.",
	"from.source":
		"The stage that lists the items. If it is a foreach, its tasks' arrays are joined.",
	"from.path":
		"The array in that stage's control, such as $.items. A missing array blocks the run as foreach_expansion_blocked, and so does an item with an id that is listed twice unchanged. Under partial, a missing array counts as empty. `piw rerun --from` the source asks for a new list.",
	streaming:
		"Starts items before their source has finished. Later stages still wait for every item. A streamed item's task gets its item and no source. So a stage with required reads or a projection does not stream. Nor does one whose source may edit files.",
	enabled: "Turns streaming on. The source must list the path in output.partial.paths.",
	minChunk: "How many items must be waiting before they start. The default is 1.",
	each: "The prompt and the settings of each item's agent.",
	"each.prompt":
		// biome-ignore lint/suspicious/noTemplateCurlyInString: it names the spec's own token.
		"Each ${item} becomes the item: a string as it is, anything else as JSON. Without that token, the item follows the prompt. Put it last, so that the tasks share the provider's cache.",
	textFields: "String fields of an item to show as plain text, after the rest of it.",
	maxItems:
		"The most items that a foreach accepts. A longer list is never cut: it blocks the run as foreach_expansion_blocked.",

	support: "Runs a function of yours. The stage has no type. The key of its task is ID.main.",
	"support.uses":
		"The helper: an .mjs file in the bundle, whose default export is a SupportHelper.",
	options: "Any JSON, which the helper receives as options.",
	"support.reuse":
		"false runs the helper again in every rerun. Set it on one that reads the world, such as a web service.",
	reads:
		"Says that the helper uses only its sources. A change to the project's files then does not make it run again.",
	interim:
		"When the run pauses, calls the helper on the tasks that have finished. The last such control is the paused run's result.",

	"shell.type":
		"Runs a command under the same rules as an agent's bash. Its control is {ok, exitCode, output}, and output holds both streams. In a worktree it adds changedFiles, and any outdatedDependencies. If some earlier changes conflicted, leftOut names their tasks and ok is false.",
	command:
		// biome-ignore lint/suspicious/noTemplateCurlyInString: it names the spec's own token.
		"${input.KEY} reads the workflow's input as a shell variable would, so put it in double quotes. A command that is nothing but that token runs the value.",
	allowFailure: "The task completes even if ok is false. Otherwise it fails, as command_failed.",
	progress: "The parser that reads progress from the command's lines.",
	tests:
		"Adds a count, passed, and failures, each {name, detail}, to the control. It reads TAP, node:test, Jest, Vitest, Mocha, pytest, unittest, Go, Cargo and tsc.",
	keepChanges:
		"What the command writes in its worktree becomes part of the run's changes, as for a formatter. Otherwise that is discarded.",
	"shell.reuse":
		"false runs the command again in every rerun. One that failed runs again anyway, unless later tasks have edited the files that it failed on.",
	maxOutputChars:
		"Past this, the middle of output is left out and truncated is true. The default is 100,000.",

	"checkpoint.type":
		"Waits for a person's answer. Its control is {answer}. A rerun keeps the answer while the stage's sources and the changes before it are the same. A run that takes no questions is blocked here, unless it has --yes.",
	"checkpoint.prompt": "The question.",
	show: "The paths of each source's control to show above the question. The default is $.digest.",
	choices:
		"The answers that it takes. --yes and a dry run give the first, or yes if there are none.",
	allowOther: "Takes any text as well as the choices.",

	"dag.type": "Groups stages. The tasks are ID.CHILD.main. The dag's when applies to every child.",
	"dag.stages":
		"Any stages but loop and dynamic ones. They name only each other, and are not chained. One with no from or after takes the dag's from, after and sourcePolicy.",
	outputFrom:
		"The child that later stages receive, as DAG.CHILD. It is required if several children have no dependent. A stage with from waits for this child, and one with after waits for all.",

	"loop.type":
		"Repeats stages, at the top level only. The tasks are ID.r01.CHILD, under ID.loop. Later stages receive the last round's tasks and, under the loop's id, {status, roundsUsed, finalCheck, summary}. They run whether status is completed, exhausted or stopped_no_progress.",
	"loop.stages":
		"Two or more single, reduce, shell, checkpoint or support stages. They run in order, with no from or after, and a when tests earlier steps of the same round. Each receives the one before, as LOOP.STEP. The first receives the loop's sources and the previous round, with up to 4,000 characters of that round's controls in its prompt. A failed step ends its round, and the next round begins. If any step is isolated, all share one worktree. Then a rerun reuses them only if none was edited.",
	until: "A condition on the last step. The loop ends when it holds.",
	maxRounds: "The most rounds to run.",
	progressPath:
		"A number or a list in the last step's control. From round 2, the loop stops unless it fell. If it is absent, there is no check. The default is $.blockingFailures.",
	onExhausted:
		"A stage to run if the loop ends with until unmet. It receives every round. Without it, such a run shows its result but fails, as loop_unmet.",
};

const DATA = {
	output: "The rules for the task's answer.",
	controlSchema:
		"A JSON Schema file for the control, draft 6 to 2020-12, or one of the kit's. The agent is shown it. Without one, it is told the paths that later stages use. The schema sees the fields schema and digest only if it names them, as strings. A $ref must stay in the file. pattern and the usual formats are checked, and unknown ones check nothing. default is not filled in. In an array named locations, file:12-20 becomes {file, line, lineEnd}, unless the schema asks for strings.",
	checkQuotes:
		"Checks each object in the control that has a quote and a file, url or sourceRef. Quotes that are not there go back to the agent once, with the nearest real text. The task never fails over a quote, so have a helper decide what a bad one means. An entry that the second answer drops from a top-level list is put back. If no usable second answer comes, the first stands. Files are read from the task's folder, or at the commits in a source's change.base and change.head.",
	maxDigestChars: "Where the digest is cut. The default is 1,000.",
	"output.analysis": "The rules for the analysis section.",
	"output.refs": "The rules for the refs section.",
	required: "false lets the section be left out.",
	minItems:
		"The fewest refs. Each must then be a string, or have url, ref, path, taskId or source.",
	partial: "Lets the agent publish settled items before its answer, for a foreach that streams.",
	paths:
		'The arrays that may be streamed. The agent is told to write <partial-control>{"schema":"workflow-partial-output-v1","path":"$.items","items":[{"id":"a"}]}</partial-control>. Each item needs a string id. If the final control changes or drops one, the run is blocked, and a resume goes on with the final items.',

	sourceProjection: "Parts of each source's control to put in the prompt.",
	include: "The paths to copy. The prompt lists those that are missing.",
	text: "Paths of strings to show as plain text, such as a diff. A source that lacks one is passed over.",
	"sourceProjection.maxChars":
		"The size of one source's projection, past which the agent sees a preview. The default is 40,000.",
	inputPolicy: "What the agent must read of its sources, with the workflow_artifact tool.",
	requiredReads:
		"Reads that the agent must make before its answer counts, as SOURCE.ARTIFACT or as objects. An agent that owes one is asked again, and then fails as required_reads_missing. A read that cannot succeed fails the task before the model is called. A source that when skipped, or an empty foreach, needs no read. This proves that the agent fetched the artifact, not that it used it.",
	requiredReadPolicy: "More required reads, as objects.",
	source: "A source's name or key.",
	artifact: "The part of its answer to read. raw is the whole reply.",
	path: "The part of control or refs to read. maxItems and maxChars need it.",
	"requiredReads.maxItems": "The most items to read.",
	"requiredReadPolicy.maxItems": "The most items to read.",
	maxChars: "The most characters to read. One read gives at most 50 KiB or 2,000 lines.",
	count: "Exactly how many times the read must be made.",
	mustNotTruncate: "A truncated read never counts, whatever this says.",
	minReturnedBytes: "The least that the read must return.",
	preload:
		"Puts the required reads in the prompt, which saves a request. The agent must still make one that has a count, or that is too large for one read.",
	enforcement: "Only fail.",
	artifactAccess:
		"none removes the list of sources and the tool. Outside a loop, a change in the sources then does not make the task run again. The default is enabled.",
};

const UNUSED = "Has no effect. `piw validate` warns of it.";

const DYNAMIC = {
	"dynamic.type": "Runs a controller that adds tasks. They are ID.NAME, under ID.controller.",
	dynamic: "The controller, and what it may do.",
	"dynamic.uses": "An .mjs file in the bundle, whose default export is a Controller.",
	"dynamic.mode": "Only graph-splice, the default.",
	permissions: "What the controller may ask for.",
	approval:
		"ask shows a person the controller, its agents, tools, helpers and budgets before any of its code runs. The default is auto. A yes is stored with a fingerprint of those, the task and the bundle. Nested workflows keep their own policy. Without a yes, the run is blocked: as dynamic_ui_unavailable if nobody can be asked, dynamic_approval_timeout after five minutes, or dynamic_approval_rejected.",
	allowDynamicRoles: "false refuses requests that name an agent or a role.",
	allowDynamicTools: "false refuses requests that list tools.",
	budget:
		"Going past one of these stops the controller, and blocks the run as dynamic_budget_blocked.",
	maxAgents: "Agent requests. The default is 1,000.",
	"budget.maxConcurrency":
		"Agents running at once, within the run's own limit. The rest queue. The default is 16.",
	"budget.maxRuntimeMs":
		"The time of the controller and its helpers, for each start or resume. Time spent waiting for agents or nested runs does not count. The default is 4 hours.",
	maxNestedWorkflowDepth: "Levels of nested runs below this one. The default is 3.",
	maxGraphMutations: "Agents and nested workflows together. The default is 5,000.",
	maxHelperRuns: "Helper calls. The default is 1,000.",
	helpers: "The functions that ctx.helper can call, by name.",
	"helpers.uses": "An .mjs file in the bundle, with the signature of a support helper.",
	inputSchema: "A JSON Schema file for the helper's input.",
	outputSchema: "A JSON Schema file for what the helper returns.",
	idempotent:
		"The helper may run again if it was cut short. Otherwise the stage then fails, as dynamic_helper_interrupted.",
	workflows: "The specs that ctx.workflow can start, by name.",
	"workflows.uses":
		"A spec in the bundle. It can reach only files in its own folder and below. Its models and tools are checked when the outer run starts.",
	decisionLoop: "The agents and limits of ctx.dynamic.runDecisionLoop().",
	planner:
		"Settings for the planner, over the spec's defaults. In the loop it always answers with a decision, whatever its outputProfile.",
	workerDefaults: "Settings for work items, over the spec's defaults.",
	verifier: "Settings for verifiers, over the spec's defaults.",
	synthesis: "Settings for the agent that writes the answer, over the spec's defaults.",
	outputProfile:
		"What the control must hold. candidate_findings_v1: findings, each {id, title, severity, confidence, evidenceRefs}, and gaps. verification_result_v1: findingId, verdict (verified, weakened, rejected or inconclusive) and claimSupports, each {claim, status, sourceLocators, excerpt}; supports and partial are the positive statuses. coverage_assessment_v1: covered and gaps. generic_summary_v1: summary and gaps. synthesis_v1: summary and caveats, with the answer as the analysis.",
	allowedAgents:
		"The agents that an action may choose. By default, only the one that it would get anyway.",
	allowedTools: "The tools that an action may choose. By default, those that it would get anyway.",
	allowedOutputProfiles:
		"The output profiles that an action may choose. The default is all of them.",
	maxDecisionRounds: "The most rounds. The default is 4.",
	maxActionsPerRound: "The most actions in one decision. The default is 6.",
	repair: "What happens after an invalid decision.",
	maxAttempts: "Further tries in the same round. The default is 2.",
	stateIndex: "What the planner is shown of the work so far.",
	maxFindings: "How many findings it sees, the most severe first. The default is 60.",
	requiredFindingIds: UNUSED,
	stopPolicy: "When the loop gives up.",
	failOnInvalidDecision:
		"true, the default, blocks the run when no try gives a valid decision. false passes over the round.",
	maxStalls: "How many rounds in a row may bring nothing new. The default is 3.",
	requireSynthesisAction: UNUSED,
	failOnDroppedRequiredBranch: UNUSED,
};

export const DESCRIPTIONS: Record<string, string> = {
	...TOP,
	...STAGE,
	...SETTINGS,
	...KINDS,
	...DATA,
	...DYNAMIC,
};
