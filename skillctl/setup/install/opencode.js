// It hands OpenCode's events to skillctl, and does nothing where that is not installed.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";

const WRITERS = ["write", "edit", "multiedit"];
const WATCHED = [...WRITERS, "apply_patch", "skill"];

export const Skillctl = async ({ directory }) => {
  const originals = new Map();

  const ask = (event) =>
    new Promise((done) => {
      const options = { cwd: directory, timeout: 20000 };
      const child = execFile("skillctl", ["hook", "--host", "opencode"], options, (_, answer) => done(answer));
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify({ ...event, cwd: directory }));
    })
      .then((answer) => JSON.parse(answer).hookSpecificOutput.additionalContext)
      .catch(() => "");

  return {
    "chat.message": async (_, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const text = prompt && (await ask({ hook_event_name: "UserPromptSubmit", prompt }));
      if (text) parts.push({ ...typed[0], id: `${parts.at(-1).id}s`, text, synthetic: true });
    },
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      if (!WRITERS.includes(tool) || typeof args?.filePath !== "string") return;
      originals.set(callID, await readFile(resolve(directory, args.filePath), "utf8").catch(() => ""));
    },
    "tool.execute.after": async ({ tool, callID, args }, result) => {
      if (!WATCHED.includes(tool)) return;
      const originalFile = originals.get(callID);
      originals.delete(callID);
      const text = await ask({
        hook_event_name: "PostToolUse",
        tool_name: tool,
        tool_input: args,
        tool_response: { originalFile, type: originalFile === "" ? "create" : "update" },
      });
      if (text) result.output += `\n\n${text}`;
    },
  };
};
