/** The commands that show and take what tasks changed in their worktrees. */
export const CHANGES: Record<string, string> = {
	diff: `
It shows each file once, from before the first task to after the last. It takes
the completed tasks, with reused tasks and those of nested runs. A task that
conflicts with an earlier one is named and left out.

--task with an item takes its tasks in every stage. A loop's steps are one
change, and a loop that has not ended counts only when named. An --exclude that
fits no changed file is refused.

A task that you leave on the board is left out, and so is a later task that
edited one of its files. That choice holds in each rerun that reuses the task.
--task overrides it.

Into a pipe or a file, it writes an exact patch for git apply, with paths from
the repository's root. In Pi it shows the first 400 lines.

--json gives {runId, patch?, stat: [{path, renamedFrom?, insertions?,
deletions?}], tasks: [{key, title, branch, files, ignored, missing, keptAt?,
patch?}], notes}. Each patch is read as UTF-8.`,

	apply: `
It takes the tasks that diff shows, in order. Repeating it changes nothing. It
refuses while a merge, rebase or cherry-pick is under way. Without --force or
--task, it refuses a run that is a pilot, is blocked, has failed or has a failed
task.

A task that conflicts is left out whole, and the command exits 1. So is a task
that builds on it, or whose branch you deleted. Two edits to one encrypted or
binary file always conflict. Your own merge drivers are not used. To merge a
task by hand:
  piw diff <run> --task <key> | git apply --3way

Changed files keep their permissions and line ends, and pass the filters of a
git checkout. Lines that a clean filter hides from git stay in your file; where
they cannot, the task conflicts. An agent's ignored file is added only if you
have nothing at its path, and never inside node_modules.

New files are first written in .git/piw-apply/. Then the old files move there,
and the new ones into place. If a step fails or piw is killed, they are moved
back. After a power cut, the next apply moves them back.

--undo reaches the last 20 applies. It refuses if you have edited an applied
file since. With --force it goes ahead, and says where it kept your version.

--branch makes one commit off HEAD, which is signed if your git signs commits.
Its default message gives the run's task and what each agent says that it did.
Used again, it adds what the branch lacks. Ignored files are left out. A task
conflicts there if it edited a file or lines that you have not committed: apply
that one to your files, with --task.

--json gives {runId, branch?, commit?, added, changed, deleted, tasks, notes}. A
task is {key, title, branch, status, files, conflicts, ignored, ignoredLeft,
keptAt?}. Its status is applied, already_applied, conflict, empty or missing.
--undo --json gives {undone, added, changed, deleted, replaced}.`,

	discard: `
It deletes the run's branches and worktrees, and the run cannot go on
afterwards. The run's record stays. So do changes that a rerun shares with the
run before it, until you have discarded both.

--json gives {discarded, runId, tasks, shared: [{key, runId}], branches:
[{branch, commit}]}.`,
};
