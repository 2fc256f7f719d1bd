/** The commands that look at runs and workflows. */
export const READING: Record<string, string> = {
	list: `
It runs no code. A graph is described by the doc comment above its export
default. A file that a nearer one hides is listed too, with the way to run it.
If two files of one folder have the same name, run them by their paths.

A script is <name>.js. A stage workflow is <name>.json or <name>/spec.json. A
graph is <name>.workflow.ts, .mts, .js or .mjs.

--json gives {workflows}.`,

	validate: `
It needs no Pi and no model. It does import a graph's file, and so runs the code
at its top.

In a script, it finds syntax errors, and any unknown option or agent that a call
spells out. One that the script computes fails the run when that call is made,
and cannot be caught.

A graph's file and those that it imports by path are read afresh each time, with
no build. Importing a name that a module does not export is an error.
@piw/engine, @piw/updates-core and @piw/shell-parser are the running piw's, so
they need no install. @osolmaz/pi-workflows and pi-workflows mean @piw/engine,
and their /builtins are the bundled graphs.

--json gives {ok, issues: [{file, path, message, line?, column?}], warnings}.`,

	show: `
For a workflow, --json gives {kind, specPath, source}.`,

	graph: `
Agents are rounded, fan-outs have double edges and checkpoints are hexagons.
Loops, nested graphs and includes are boxes around their parts. A dotted arrow
orders two stages but passes no data.

--json gives {mermaid, outline}.`,

	roles: `
--json gives {roles}.`,

	agents: `
--json gives {agents}.`,

	status: `
It exits 0 whatever the run's status.

For one run, --json gives its view, as every command about one run does: {runId,
workflow, kind, status, reason?, parentRunId?, createdAt, updatedAt,
finalOutput?, tasks, updates, progress, usage, forecast?}. usage.estimated is
true if a request was booked at an estimate.

For the list, --json gives {runs}. With --all, it gives {projects: [{id?, path,
storePath, gone, runs, usage, error?}], usage}.`,

	view: `
Press ? on the board for its keys. It lists the latest 10,000 runs. A
conversation shows 200,000 characters of each text; logs --json has all of it.

The progress view gives a track's basis, sample count, confidence and source
times. Enter lists its latest 10,000 updates. A track whose task has stopped
reads "last reported running", and has no ETA.

Text from users, models and commands cannot drive the terminal. Colour codes are
dropped, and other control characters are shown as signs.`,

	inspect: `
A failure is shown with its file, line and stack. It exits 0 whatever the run's
status.

--json gives the run's view: see help status. --results adds each task's output
to it.`,

	logs: `
The default task is task-1. The task "script" has all that a script logged. Each
text of a conversation is cut to 24 lines or 2,000 characters. Of other logs, it
prints the last 80 lines. A number after the task keeps only that many lines.

--json gives {runId, taskId, key, logs, turns, writing?}, with the turns uncut.
With --follow, it prints one turn a line. From code, call
engine.runs.turns(runId, task, {after}). A turn has:
- role (user, assistant or tool) and text
- id, which rises with each turn; attempt; at
- toolCalls: a reply's calls, as {id, name, input}. Their results follow in that
  order.
- name, callId, isError, details: a result's tool and call, and what the tool
  kept beside its text
- model, usage: a reply's model, tokens and cost
- error: why a request gave no usable reply. The model never sees such a turn.
- opening, follows: true for a task's prompt, and the task whose conversation
  that continues
- question: a guard's question, to which text is your answer
- summary: true for the reply that a compaction asked for
- interjected: true for a message that piw put in between two requests
- messages: what a user turn passes on from a person or a model, as {id, text,
  by}`,

	compare: `
--json gives {a, b, tasks: [{group, name, change, differences: [{field, a?,
b?}], a?, b?}]}. The change is same, changed, added or removed. A task's a and b
are {key, status, usage, reused?}.`,

	report: `
The page has the result, failures, a timeline, progress plots, the cost by
stage, the files that the workflow saved and each task's artifacts. It has no
script and loads nothing.

The timeline shows each task's latest attempt, and leaves reused tasks out. Its
critical path is the chain of tasks that set the run's length: each waited for
the one before, as its last dependency or for its slot.

An artifact is cut at 200,000 characters, or at 500 once the page holds 30
million. The first 48 progress tracks are plotted.

--json gives {runId, path}.`,

	export: `
It writes a stage run's folder, or a graph run's view, state and events.

--json gives {runId, path}.`,
};
