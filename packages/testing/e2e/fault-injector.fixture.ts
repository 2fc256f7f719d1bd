import childProcess from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

// Loaded into `piw` with `--import`. A step is a git command, or a write that is not SQLite's and
// not to a run folder. `PIW_FAULT` is the number of the step to spoil and one of:
//
//   kill   the process dies just before it
//   power  the same, and whatever would have outlived the process dies too
//   fail   it fails and does nothing
//   cut    git is killed once it has done its work, and a file is left half written
//   full   it and every later step fail
//
// With the fault `none`, the steps are listed in the file that `PIW_FAULT_LOG` names.

const [at, fault] = process.env.PIW_FAULT.split(" ");
const { appendFileSync, writeFileSync } = fs;
const { spawn } = childProcess;
const WRITES = "writeFile appendFile rename rm rmdir mkdir mkdtemp copyFile cp symlink link chmod";
let count = 0;
let depth = 0;

function step(name) {
	count++;
	if (fault === "none") appendFileSync(process.env.PIW_FAULT_LOG, `${name}\n`);
	const isHit = fault === "full" ? count >= Number(at) : count === Number(at);
	if (isHit && (fault === "kill" || fault === "power")) process.kill(process.pid, "SIGKILL");
	return isHit;
}

function spoil(name, [path, content, options]) {
	const isSpared = /\/\.pi\/workflows(?!\/\.state)|piw-test-cache|\/steps\.log$/.test(String(path));
	if (depth > 0 || isSpared || !step(name)) return;
	if (fault === "cut" && name === "writeFile") {
		depth++;
		try {
			writeFileSync(path, content.slice(0, content.length / 2), options);
		} finally {
			depth--;
		}
	}
	throw Object.assign(new Error(`ENOSPC: no space left on device, ${name}`), { code: "ENOSPC" });
}

for (const name of WRITES.split(" ")) {
	const [later, now] = [fs.promises[name], fs[`${name}Sync`]];
	fs.promises[name] = async (...args) => {
		spoil(name, args);
		return later(...args);
	};
	fs[`${name}Sync`] = (...args) => {
		spoil(name, args);
		// Node builds some of these from others.
		depth++;
		try {
			return now(...args);
		} finally {
			depth--;
		}
	};
}

const SPOILT_GIT =
	fault === "cut" ? 'git "$@"; kill -9 $$' : "echo fatal: No space left on device >&2; exit 128";
const isSpoilt = (args) => step(`git ${args[args.lastIndexOf("-c") + 2]}`);

/** Most git commands are lines that piw writes to a shell. */
function watchLines(shell) {
	const write = shell.stdin.write.bind(shell.stdin);
	shell.stdin.write = (line, done) => {
		const args = line.slice(line.indexOf("command 'git'")).split(/' '?/);
		const spoilt = () => `command sh -c '${SPOILT_GIT}' sh`;
		return write(isSpoilt(args) ? line.replace("command 'git'", spoilt) : line, done);
	};
	return shell;
}

childProcess.spawn = (program, args, options) => {
	if (program === "/bin/sh" && args[0] === "-s") return watchLines(spawn(program, args, options));
	if (fault === "power" && program === "/bin/sh") return spawn("true", [], options);
	if (program !== "git" || !isSpoilt(args)) return spawn(program, args, options);
	return spawn("sh", ["-c", SPOILT_GIT, "sh", ...args], options);
};

syncBuiltinESMExports();
