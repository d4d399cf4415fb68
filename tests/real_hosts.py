"""Run the real Codex or Claude Code with no network, and capture what it sends to its model.

As a script it is the part inside the private network namespace: it serves a mock model on loopback,
starts the host, and prints the first request.
"""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
ISOLATED = ["unshare", "--net", *([] if os.getuid() == 0 else ["--map-root-user"])]
INSTALLED_IN = Path(os.environ.get("SKILLSTACK_HOSTS", Path(__file__).parent.parent / ".hosts")) / "node_modules"
REQUIRED = bool(os.environ.get("SKILLSTACK_REQUIRE_HOSTS"))
_PROGRAMS = {"codex": "@openai/codex-linux-*/vendor/*/bin/codex", "claude": "@anthropic-ai/claude-code-linux-*/claude"}

_ANSWERS = {
    "/v1/responses": [{"type": "response.completed", "response": {"id": "mock"}}],
    "/v1/messages": [
        {
            "type": "message_start",
            "message": {"id": "mock", "role": "assistant", "content": [], "usage": {"input_tokens": 1}},
        },
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "done"}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ],
}


def program(host):
    return min(INSTALLED_IN.glob(_PROGRAMS[host]), key=lambda path: len(str(path)), default=None)


def obstacle(host):
    """Why the host cannot be run here, if it cannot."""
    if not program(host):
        return f"{host} is not installed in .hosts; .ci/run shows how"
    check = f"{' '.join(ISOLATED)} ip link set lo up"
    if subprocess.run(["/bin/sh", "-c", check], env={"PATH": SYSTEM_PATH}, capture_output=True).returncode:
        return "a private network namespace needs Linux, unshare and ip"
    return None


def model_request(host, home, cwd, prompt, *arguments):
    """Every text in the host's first request, joined."""
    command = [*ISOLATED, sys.executable, "-I", __file__, host, program(host), home, prompt, *arguments]
    done = subprocess.run(command, cwd=cwd, env={"PATH": SYSTEM_PATH}, capture_output=True, timeout=180)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return "\n".join(_texts(json.loads(done.stdout)))


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)


class _Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        events = _ANSWERS.get(self.path.split("?")[0])
        if not events:
            return self.send_error(404)
        self.server.requests.append(body)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _inside(host, executable, home, prompt, *arguments):
    links = json.loads(subprocess.check_output(["ip", "-json", "link"]))
    assert not any("UP" in link["flags"] for link in links), "this is no fresh network namespace"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Model)
    server.requests = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    for folder in (".tmp", f".{host}"):
        Path(home, folder).mkdir(exist_ok=True)
    environment = {"PATH": SYSTEM_PATH, "HOME": home, "TMPDIR": f"{home}/.tmp", "LANG": "C.UTF-8"}
    environment["SKILLSTACK_SYSTEM_DIR"] = str(Path(home).parent / "etc")
    if host == "codex":
        settings = {
            "model_provider": "mock",
            "model_providers.mock.name": "mock",
            "model_providers.mock.base_url": f"{url}/v1",
            "model_providers.mock.wire_api": "responses",
            "model_providers.mock.env_key": "MOCK_KEY",
            "analytics.enabled": False,
            "check_for_update_on_startup": False,
        }
        flags = ["exec", *(f"--config={key}={json.dumps(value)}" for key, value in settings.items())]
        environment |= {"CODEX_HOME": f"{home}/.codex", "MOCK_KEY": "mock"}
    else:
        flags = ["--print"]
        environment |= {"CLAUDE_CONFIG_DIR": f"{home}/.claude", "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "mock"}
        environment["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    command = [executable, *flags, *arguments, "--", prompt]
    subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=150, check=True)
    sys.stdout.buffer.write(server.requests[0])


if __name__ == "__main__":
    _inside(*sys.argv[1:])
