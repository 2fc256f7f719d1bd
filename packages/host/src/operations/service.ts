import { hash } from "node:crypto";
import { basename, join } from "node:path";
import type { Context } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { realPath } from "../project/folders.ts";
import { ownCommand } from "../project/own-process.ts";

/** Where piw and Pi find things. No key is among them, since a unit is no secret. */
const PASSED_ON = ["PATH", "PIW_PI_PATH", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR", "PI_OFFLINE"];

interface Service {
	name: string;
	cwd: string;
	command: string[];
	env: [name: string, value: string][];
	/** piw's folder in Pi's agent folder. */
	home: string;
}

function systemdUnit({ name, cwd, command, env, home }: Service): string {
	const bare = (text: string): string => text.replaceAll("%", "%%");
	const quoted = (text: string): string => `"${bare(text).replace(/["\\]/g, "\\$&")}"`;
	const words = command.map((word) =>
		/^[\w@./=-]+$/.test(word) ? word : quoted(word).replaceAll("$", "$$$$"),
	);
	// Env starts the program, since systemd would not look for it in the unit's PATH.
	return `# Save this as ~/.config/systemd/user/${name}.service, and then:
#   systemctl --user enable --now ${name}
#   loginctl enable-linger      # so that it runs while you are logged out
#   journalctl --user -u ${name}
# It has the keys of Pi's /login. Put others in the EnvironmentFile below, as NAME=value.

[Unit]
Description=piw schedules and controllers (${name})

[Service]
WorkingDirectory=${bare(cwd)}/
ExecStart=/usr/bin/env ${words.join(" ")}
${env.map(([key, value]) => `Environment=${quoted(`${key}=${value}`)}`).join("\n")}
EnvironmentFile=-${bare(join(home, "service.env")).replace(/[\\*?[]/g, "\\$&")}
# The supervisor hears of a stop first, and parks its runs.
KillMode=mixed
SuccessExitStatus=143
Restart=always
RestartSec=10

[Install]
WantedBy=default.target`;
}

function launchdUnit({ name, cwd, command, env, home }: Service): string {
	const string = (text: string): string =>
		`<string>${text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)}</string>`;
	const log = string(join(home, `${name}.log`));
	return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!--
  Save this as ~/Library/LaunchAgents/${name}.plist, and then:
    launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/${name}.plist
  It has the keys of Pi's /login, and none from your shell.
-->
<plist version="1.0">
<dict>
	<key>Label</key>${string(name)}
	<key>WorkingDirectory</key>${string(cwd)}
	<key>ProgramArguments</key>
	<array>
${["/usr/bin/env", ...command].map((word) => `\t\t${string(word)}`).join("\n")}
	</array>
	<key>EnvironmentVariables</key>
	<dict>
${env.map(([key, value]) => `\t\t<key>${key}</key>${string(value)}`).join("\n")}
	</dict>
	<key>KeepAlive</key><true/>
	<key>StandardOutPath</key>${log}
	<key>StandardErrorPath</key>${log}
</dict>
</plist>`;
}

/** A unit for the system's service manager that hosts this project's controllers. It writes nothing. */
export async function describeService(
	{ project, caller }: Context,
	platform: NodeJS.Platform = process.platform,
): Promise<{ format: "systemd" | "launchd"; fileName: string; text: string }> {
	if (platform === "win32") {
		throw usageError(
			"Windows has no such unit. Have Task Scheduler run piw supervise --all --standing.",
		);
	}
	const cwd = realPath(project.cwd);
	const slug = basename(cwd).normalize("NFD").replace(/\W+/g, "").toLowerCase().slice(0, 40);
	const piPath = caller.pi && (await import("@piw/workers")).piPathOf(caller.pi.sdk);
	const variables = {
		...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
		PI_CODING_AGENT_DIR: project.agentDir,
		PIW_STATE_DIR: project.stateDir,
		...(piPath && { PIW_PI_PATH: piPath }),
	};
	const service: Service = {
		name: ["piw", slug, hash("sha256", cwd).slice(0, 6)].filter(Boolean).join("-"),
		cwd,
		command: [...ownCommand("supervisor-main"), "supervise", "--all", "--standing"],
		env: Object.entries(variables).filter((pair): pair is [string, string] => !!pair[1]),
		home: join(project.agentDir, "piw"),
	};
	if (/\p{Cc}/u.test([cwd, service.command, service.env].join())) {
		throw usageError("A unit cannot hold a path or a variable with a control character in it.");
	}
	return platform === "darwin"
		? { format: "launchd", fileName: `${service.name}.plist`, text: launchdUnit(service) }
		: { format: "systemd", fileName: `${service.name}.service`, text: systemdUnit(service) };
}
