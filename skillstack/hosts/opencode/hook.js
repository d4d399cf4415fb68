// OpenCode's plugin: add the hook's text to each prompt.
export const Skillstack = async ({ client, directory }) => {
  // This maps a session's id to the `source` for its next prompt.
  const starting = new Map()
  // This maps a session's id to the command or skill that the user has just called.
  const called = new Map()
  return {
    event: async ({ event }) => {
      if (event?.type === "session.created") starting.set(event.properties?.info?.id, "startup")
      if (event?.type === "session.compacted") starting.set(event.properties?.sessionID, "compact")
    },
    "command.execute.before": async (input) => {
      called.set(input?.sessionID, `/${input?.command}`)
    },
    "chat.message": async (input, output) => {
      // An exception here would abort the prompt.
      try {
        const { sessionID } = input
        const { message, parts } = output
        const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text)
        // `opencode run` puts quotes around a prompt.
        const unquoted = typed.join("\n").replace(/^"(.*)"\s*$/s, (_, inner) => inner.replaceAll('\\"', '"'))
        // After a call, the message is the text of the command or skill, which the user did not type.
        const prompt = called.get(sessionID) ?? unquoted
        called.delete(sessionID)
        const source = starting.get(sessionID)
        starting.delete(sessionID)
        const { text, notice } = await answer(sessionID, directory, prompt, source, message.agent)
        const id = `${parts.at(-1).id}h`
        if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
        if (notice) client.tui.showToast({ body: { message: notice, variant: "info" } }).catch(() => {})
      } catch {}
    },
  }
}
