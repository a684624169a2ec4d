"""How each real host is started, and the tool calls with which its model writes, edits, and loads a skill.

Paths are absolute. Each method returns a list of calls, since some hosts must read a file before they change it.
"""

from typing import ClassVar


def call(tool, **arguments):
    return {"tool": tool, "input": arguments}


class ClaudeCode:
    id = "claude-code"
    env: ClassVar = {}

    def command(self, prompt, *, resume=False, options=()):
        return ["claude", "-p", prompt, "--permission-mode", "acceptEdits", *["--continue"] * resume, *options]

    def write(self, path, text):
        return [call("Write", file_path=str(path), content=text)]

    def edit(self, path, old, new):
        return [call("Read", file_path=str(path)), call("Edit", file_path=str(path), old_string=old, new_string=new)]

    def shell(self, command):
        return [call("Bash", command=command)]

    def load_skill(self, directory):
        return [call("Skill", skill=directory.name)]


class Codex:
    id = "codex"
    env: ClassVar = {}

    def command(self, prompt, *, resume=False, options=()):
        return ["codex", "exec", "--sandbox", "workspace-write", *options, *["resume", "--last"] * resume, prompt]

    def write(self, path, text):
        return self.patch(f"*** Add File: {path}\n{marked('+', text)}")

    def edit(self, path, old, new):
        """`old` and `new` are whole lines."""
        return self.patch(f"*** Update File: {path}\n@@\n{marked('-', old)}{marked('+', new)}")

    def patch(self, text):
        return [{"tool": "apply_patch", "input": f"*** Begin Patch\n{text}*** End Patch\n"}]

    def shell(self, command):
        return [call("exec_command", cmd=command)]

    def load_skill(self, directory):
        return self.shell(f"cat {directory}/SKILL.md")


class Gemini:
    id = "gemini"
    env: ClassVar = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def command(self, prompt, *, resume=False, options=()):
        allowed = ["--approval-mode", "auto_edit", "--allowed-tools", "activate_skill"]
        return ["gemini", *allowed, *["--resume", "latest"] * resume, *options, "-p", prompt]

    def write(self, path, text):
        return [call("write_file", file_path=str(path), content=text)]

    def edit(self, path, old, new):
        return [call("replace", file_path=str(path), instruction="Edit it.", old_string=old, new_string=new)]

    def shell(self, command):
        return [call("run_shell_command", command=command)]

    def load_skill(self, directory):
        return [call("activate_skill", name=directory.name)]


class OpenCode:
    id = "opencode"
    env: ClassVar = {}

    def command(self, prompt, *, resume=False, options=()):
        return ["opencode", "run", *["--continue"] * resume, *options, prompt]

    def write(self, path, text):
        return [call("write", filePath=str(path), content=text)]

    def edit(self, path, old, new):
        return [call("read", filePath=str(path)), call("edit", filePath=str(path), oldString=old, newString=new)]

    def shell(self, command):
        return [call("bash", command=command, description="Run it")]

    def load_skill(self, directory):
        return [call("skill", name=directory.name)]


def marked(mark, text):
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


DRIVERS = {driver.id: driver for driver in (ClaudeCode(), Codex(), Gemini(), OpenCode())}
