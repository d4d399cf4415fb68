// Written by `skillstack hook install`, and removed by `skillstack hook uninstall`.
// It passes each prompt to skillstack's Python hook. An error here never blocks the prompt.
import { execFile } from "node:child_process"
import { homedir } from "node:os"

const COMMAND = []
const TIMEOUT_MS = 15000
const NOT_STARTED = "skillstack: the hook could not run, so there are no hints. If its Python is gone, install the hook again."

// Run the Python hook on one event and return its answer. The promise is never rejected.
function callHook(event) {
  return new Promise((resolve) => {
    try {
      const program = COMMAND[0].replace(/^~(?=\/)/, () => homedir())
      const child = execFile(program, COMMAND.slice(1), { timeout: TIMEOUT_MS, maxBuffer: 1 << 24 }, (error, output) => {
        try {
          resolve(JSON.parse(output) ?? {})
        } catch {
          resolve(error && event.source ? { systemMessage: NOT_STARTED } : {})
        }
      })
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify(event))
    } catch {
      resolve({})
    }
  })
}

// Return the text for the model, the notice for the user, and the names of the skills that focus hides.
// `source` is set on the first prompt of a conversation, and on the first after compaction.
// `mode` is set by a host whose modes can load different skills.
async function answer(session_id, cwd, prompt, source, mode) {
  const start = source ? await callHook({ hook_event_name: "SessionStart", session_id, cwd, source }) : {}
  const reply = await callHook({ hook_event_name: "UserPromptSubmit", session_id, cwd, prompt, mode })
  const texts = [start, reply].map((part) => part.hookSpecificOutput?.additionalContext).filter(Boolean)
  return { text: texts.join("\n\n"), notice: start.systemMessage ?? reply.systemMessage, hidden: reply.hidden?.split("\n") }
}
