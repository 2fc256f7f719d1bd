/** The commands that set a project or a machine up, and keep it in order. */
export const UPKEEP: Record<string, string> = {
	init: `
It copies a scaffold to workflows/<name>/, and overwrites none of your files.
With --from, the default name is the workflow's with "my-" before it.

It writes a tsconfig.json in workflows/ and in the project, where there is no
tsconfig.json or jsconfig.json yet. It installs nothing.

workflows/.piw/ points types, tests and $schema at the installed piw, and git
ignores it. With no name or flag, init only rewrites that folder.

--json gives {name, kind, scaffold?, files}.`,

	save: `
It writes workflows/<name>.js.

--json gives {name, runId, files}.`,

	prune: `
It lists what it would remove, and why it keeps each other run. Then it asks. A
run goes with its folder and its merged branches, and no longer serves reruns or
forecasts.

It keeps a run that:
- is running
- has a branch that is unmerged or checked out, its own or a reused task's
- has a kept worktree
- a kept run depends on, as a rerun, a continuation or a nested run
- can be resumed or answered, or has a result that its conversation has not had,
  unless you name it or add --unfinished
- ran in another folder that shares PIW_STATE_DIR, unless you name it

A branch is merged once HEAD or a local branch has all its changes. Uncommitted
copies do not count. If a dead process left checkouts of a completed or
cancelled run, their work is committed to their branches first.

The store's file shrinks if a quarter of it is freed and no run is under way.
Otherwise new runs use the space.

It also lists the stores of projects that are gone. Such a project may only have
moved, or be on a disk that is not mounted. So its runs and worktrees are
deleted only when you give its id or its old path.

--json gives {removed, remove, keep, abandoned, stores}. removed is false for a
preview. Each run in keep has why. A store is {id, path, storePath, runs,
usage}.`,

	doctor: `
It checks Node.js, SQLite, the store, your settings, clashing workflow names,
Pi, its models, clashing extensions, the sandbox, git, rg, fd and your runners.
It calls no model, so it sees that a key exists but not that it works.

A problem stops runs, and makes it exit 1. A warning only limits them.

--json gives {ok, storePath, checks: [{name, status, detail, fix?}]}.`,

	mcp: `
It serves these tools:
- list: the workflows and the ten latest runs
- start: starts a workflow or a script, and returns at once
- watch: waits until the run stops or has a new question, and sends progress
  meanwhile. By default it returns after 50 seconds.
- result: a run's or a task's result, 20,000 characters at a time
- steer: sends a message to a task or a group
- answer: answers an agent's question or a checkpoint
- control: pauses, stops, resumes or cancels a run, or skips or retries a task

A client that supports elicitation asks you for consent. With any other, the
model is given the command for you to type.`,

	runner: `
If the URL has no password, PGPASSWORD is used. A runner with no sandbox starts
only with --unconfined, and marks the runs that it serves.

A task keeps its slot while its model thinks, or waits for an answer. SIGTERM or
Ctrl-C drains the runner: it finishes the tasks that it has, and exits 0. A
second signal ends it at once.

The first runner makes the schema piw, and the database too if it may. A task's
rows are deleted when it ends. A runner keeps its files in piw/runners/ in Pi's
agent folder, and removes them when it exits.

These tasks stay on their owner's machine:
- a helper, a graph's step, and a task that edits the project itself
- one that asks for writable paths, or whose built-in tools an extension
  replaces
- a read-only agent outside git
- every task of a sparse checkout, of a project with a git filter, or of one
  with core.autocrlf=true and CRLF files
- one with commands and no worktreeSetup, if node_modules has no lockfile, or
  PATH leads to an ignored folder of the project, such as .venv
- one with a runsOn label, if no database of runners is named. It gets a
  warning.

A file tool still reaches the owner's paths outside the worktree. A command does
not.

worktreeSetup runs on the runner. If installing from the lockfile fails, the
first command's output says so. A prepared checkout serves the run's later
tasks.

A reply's calls run one after another. One call may change at most 4 GiB of
files. That is also the limit of a repository's packed history.

A runner counts as lost 3 seconds after it is killed, and 13 seconds after it
freezes or is cut off. If it comes back, it can deliver nothing. The model is
told that its open command's outcome is unknown. A workflow's own command starts
again. A task that loses four runners in a row fails as runner_failed.

Waiting for a runner does not count against a time limit, and does not hold up a
pause.`,
};
