"""Run a real host with no network, and capture what it sends to its model.

As a script it is the part inside the private network namespace: it serves a mock model on loopback,
starts the host, and prints the requests.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
ISOLATED = ["unshare", "--net", *([] if os.getuid() == 0 else ["--map-root-user"])]
INSTALLED_IN = Path(os.environ.get("SKILLSTACK_HOSTS", Path(__file__).parents[2] / ".hosts")) / "node_modules"
REQUIRED = os.environ.get("SKILLSTACK_REQUIRE_HOSTS", "").split()
NODE = shutil.which("node")
# Where npm puts each program, and the Node that it needs.
_PROGRAMS = {
    "codex": ("@openai/codex-linux-*/vendor/*/bin/codex", 0),
    "claude": ("@anthropic-ai/claude-code-linux-*/claude", 0),
    "gemini": (".bin/gemini", 20),
    "qwen": (".bin/qwen", 22),
    "copilot": ("@github/copilot-linux-*/copilot", 0),
    "opencode": ("opencode-linux-*/bin/opencode", 0),
    "pi": (".bin/pi", 22),
}


def program(host):
    return min(INSTALLED_IN.glob(_PROGRAMS[host][0]), key=lambda path: len(str(path)), default=None)


@cache
def obstacle(host):
    """Why the host cannot be run here, if it cannot."""
    if host not in _PROGRAMS:
        return f"real_hosts.py does not know how to start {host}"
    if not program(host):
        return f"{host} is not installed in .hosts; .ci/run shows how"
    node = int(subprocess.check_output([NODE, "--version"], env={})[1:].split(b".")[0]) if NODE else 0
    if node < _PROGRAMS[host][1]:
        return f"{host} needs Node {_PROGRAMS[host][1]}"
    check = f"{' '.join(ISOLATED)} ip link set lo up"
    if subprocess.run(["/bin/sh", "-c", check], env={"PATH": SYSTEM_PATH}, capture_output=True).returncode:
        return "a private network namespace needs Linux, unshare and ip"
    return None


def model_requests(host, home, cwd, prompt, *arguments, calls=(), variables=None):
    """Every text of each request, joined. `calls` are the tools, with their inputs, that the model calls in turn."""
    done = _run(host, home, cwd, prompt, arguments, calls, variables)
    return ["\n".join(_texts(request)) for request in json.loads(done.stdout)]


def manage(host, home, cwd, *arguments, variables=None):
    """Run one of the host's own commands, such as its installer, and return what it prints."""
    return _run(host, home, cwd, None, arguments, (), variables).stderr.decode()


def _run(host, home, cwd, prompt, arguments, calls, variables):
    job = {"host": host, "program": str(program(host)), "home": str(home), "prompt": prompt}
    job |= {
        "arguments": arguments,
        "calls": calls,
        "path": f"{Path(NODE).parent}:{SYSTEM_PATH}" if NODE else SYSTEM_PATH,
        "variables": variables or {},
    }
    command = [*ISOLATED, sys.executable, "-I", __file__, json.dumps(job)]
    done = subprocess.run(command, cwd=cwd, env={"PATH": SYSTEM_PATH}, capture_output=True, timeout=180)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return done


def skill_list(request):
    """The host's own list, and what focus supplies."""
    patterns = (
        r"<skills_instructions>.*?</skills_instructions>",
        r"The following skills are available for use with the Skill tool:.*?(?=\n\n[^-]|</system-reminder>)",
        r"<available_skills>\s*<skill>.*?</available_skills>",
        r"## Skills for this project\n.*?\n(- [^\n]*\n)+",
        r"## Other installed skills\n.*?\n(Under [^\n]*\n?)+",
        r"Showing up to 200 items[^\n]*\n\n[^\n]*/skills/\n([^\n]+\n)+",  # Gemini CLI's tree of an opened folder.
    )
    return "".join(found[0] for pattern in patterns if (found := re.search(pattern, request, re.DOTALL)))


def names_in(request):
    found = re.findall(r"(?m)^- ([\w.:-]+?)(?:: | [(\[]|$)|<name>\s*(.*?)\s*</name>", skill_list(request))
    return {"".join(groups) for groups in found}


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)


def _responses(call, serial):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {"type": "function_call", "call_id": f"c{serial}", "name": name, "arguments": json.dumps(call[1])}
        item |= {"namespace": namespace} if namespace else {}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def _messages(call, serial):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{os.getpid()}_{serial}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    message = {"id": f"m{os.getpid()}{serial}", "role": "assistant", "content": [], "usage": {"input_tokens": 1}}
    ending = {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": {"output_tokens": 1}}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", **ending},
        {"type": "message_stop"},
    ]


def _completions(call, serial):
    delta = {"role": "assistant", "content": "done"}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta = {"role": "assistant", "tool_calls": [{"index": 0, "id": "c", "type": "function", "function": function}]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    usage = dict.fromkeys(("prompt_tokens", "completion_tokens", "total_tokens"), 1)
    return [{"id": "c", "object": "chat.completion.chunk", "model": "mock", "choices": [choice], "usage": usage}]


def _generated(call, serial):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "done"}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_APIS = {"responses": _responses, "messages": _messages, "completions": _completions, "GenerateContent": _generated}


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = next((api for end, api in _APIS.items() if self.path.split("?")[0].endswith(end)), None)
        if not answer:
            return self.send_error(404)
        request, call = json.loads(body), None
        if answer is not _completions or request.get("tools"):  # The others only ask for a title.
            self.server.requests.append(request)
            call = self.server.calls.pop(0) if self.server.calls else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in answer(call, len(self.server.requests)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n" * (answer is _completions))

    def log_message(self, *_):
        pass


def _start(host, home, url, prompt, arguments):
    """The arguments and the variables that point a host at the mock."""
    api = f"{url}/v1"
    if host == "codex":
        provider = {"name": "mock", "base_url": api, "wire_api": "responses", "env_key": "MOCK_KEY"}
        settings = {f"model_providers.mock.{key}": value for key, value in provider.items()}
        settings |= {"model_provider": "mock", "analytics.enabled": False, "check_for_update_on_startup": False}
        flags = [f"--config={key}={json.dumps(value)}" for key, value in settings.items()]
        (home / ".codex").mkdir(exist_ok=True)
        return ["exec", *flags, *arguments, "--", prompt], {"CODEX_HOME": f"{home}/.codex", "MOCK_KEY": "mock"}
    if host == "claude":
        variables = {"CLAUDE_CONFIG_DIR": f"{home}/.claude", "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "mock"}
        return ["--print", *arguments, "--", prompt], variables | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    if host == "gemini":
        path = home / ".gemini/settings.json"
        path.parent.mkdir(exist_ok=True)
        login = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
        path.write_text(json.dumps(json.loads(path.read_text() if path.exists() else "{}") | login))
        variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "mock", "GEMINI_MODEL": "gemini-2.5-pro"}
        return [*arguments, f"--prompt={prompt}"], variables | {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
    if host == "qwen":
        variables = {"OPENAI_BASE_URL": api, "OPENAI_API_KEY": "mock", "OPENAI_MODEL": "mock"}
        return ["--auth-type=openai", *arguments, f"--prompt={prompt}"], variables
    if host == "copilot":
        variables = {"COPILOT_PROVIDER_BASE_URL": api, "COPILOT_MODEL": "mock", "COPILOT_OFFLINE": "true"}
        return [*arguments, f"--prompt={prompt}"], variables | {"COPILOT_AUTO_UPDATE": "false"}
    if host == "opencode":
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {"mock": {}}, "options": {"baseURL": api}}
        config = json.dumps({"provider": {"mock": provider}, "enabled_providers": ["mock"], "model": "mock/mock"})
        quiet = {"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}
        return ["run", *arguments, "--", prompt], {"OPENCODE_CONFIG_CONTENT": config} | quiet
    provider = {"baseUrl": api, "api": "openai-completions", "apiKey": "mock", "models": [{"id": "mock"}]}
    (home / ".pi/agent").mkdir(parents=True, exist_ok=True)
    (home / ".pi/agent/models.json").write_text(json.dumps({"providers": {"mock": provider}}))
    return ["--print", "--model", "mock/mock", *arguments, "--", prompt], {"PI_OFFLINE": "1"}


def _inside(host, program, home, prompt, arguments, calls, path, variables):
    links = json.loads(subprocess.check_output(["ip", "-json", "link"]))
    assert not any("UP" in link["flags"] for link in links), "this is no fresh network namespace"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Model)
    server.requests, server.calls = [], calls
    threading.Thread(target=server.serve_forever, daemon=True).start()
    Path(home, ".tmp").mkdir(exist_ok=True)
    settings_home = Path(variables.get("GEMINI_CLI_HOME", home) if host == "gemini" else home)
    flags, environment = _start(host, settings_home, f"http://127.0.0.1:{server.server_port}", prompt, arguments)
    environment |= {"PATH": path, "HOME": home, "TMPDIR": f"{home}/.tmp", "LANG": "C.UTF-8"}
    environment["SKILLSTACK_SYSTEM_DIR"] = str(Path(home).parent / "etc")
    environment |= variables
    command = [program, *(arguments if prompt is None else flags)]
    subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=150, check=True)
    json.dump(server.requests, sys.stdout)


if __name__ == "__main__":
    _inside(**json.loads(sys.argv[1]))
