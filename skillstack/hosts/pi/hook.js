// Pi's extension: add the hook's text to each prompt, and filter the list of skills while focus is on.
export default (pi) => {
  let compacted = false
  pi.on("session_compact", () => {
    compacted = true
  })
  pi.on("before_agent_start", async (event, context) => {
    try {
      const session = context.sessionManager
      const isNew = !session.getBranch().some((entry) => entry.message?.role === "assistant")
      let source
      if (compacted) source = "compact"
      else if (isNew) source = "startup"
      compacted = false
      const { text, notice, hidden } = await answer(session.getSessionId(), context.cwd, event.prompt, source)
      const options = event.systemPromptOptions
      if (hidden) options.skills = options.skills.filter((skill) => !hidden.includes(skill.name))
      if (notice && context.hasUI) context.ui.notify(notice, "info")
      if (text) return { message: { customType: "skillstack", content: text, display: false } }
    } catch {}
  })
}
