// This part speaks Pi's extension interface.
export default function (pi) {
  let contexts = []; // for the next request to the model
  let heldBack = false; // a Stop hook has kept the agent working

  // Without a screen nobody can be asked, and a question becomes a denial with a code.
  const sessionOf = (ctx) => ({ session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, permission_mode: ctx.hasUI ? "default" : "auto" });
  const callOf = (event, ctx) => ({ ...sessionOf(ctx), tool_name: event.toolName, tool_input: event.input, tool_use_id: event.toolCallId });
  const message = (content) => ({ customType: "hookrail", content, display: false });

  function tell(ctx, text) {
    if (!text) return;
    if (ctx.hasUI) ctx.ui.notify(text, "warning");
    else console.error(text);
  }

  pi.on("session_start", async (event, ctx) => {
    const source = { new: "clear", reload: "resume" }[event.reason] ?? event.reason;
    const answer = await ask("SessionStart", { ...sessionOf(ctx), source });
    contexts = [answer.context];
    tell(ctx, answer.notice);
  });

  pi.on("input", async (event, ctx) => {
    if (event.source === "extension") return; // only the user's own words can approve a call
    heldBack = false;
    const answer = await ask("UserPromptSubmit", { ...sessionOf(ctx), prompt: event.text });
    if (answer.verdict === "deny") {
      tell(ctx, answer.reason);
      return { action: "handled" };
    }
    contexts.push(answer.context);
    tell(ctx, answer.notice);
  });

  pi.on("before_agent_start", () => {
    const text = paragraphs(...contexts.splice(0));
    if (text) return { message: message(text) };
  });

  pi.on("tool_call", async (event, ctx) => {
    const answer = await beforeTool(callOf(event, ctx));
    tell(ctx, answer.notice);
    if (answer.verdict === "deny") return { block: true, reason: paragraphs(answer.reason, answer.context) };
    if (answer.verdict === "ask" && !(await ctx.ui.confirm("Allow this call?", answer.reason))) {
      return { block: true, reason: paragraphs("The user refused this call.", answer.reason) };
    }
    if (answer.input) replaceContent(event.input, answer.input);
  });

  // If this handler throws, Pi sends the original output.
  pi.on("tool_result", async (event, ctx) => {
    const withhold = (note) => ({ content: [textBlock(note)], details: {}, structuredContent: note });
    try {
      const { content, details, structuredContent } = event;
      const answer = await afterTool(callOf(event, ctx), { content, details, structuredContent });
      tell(ctx, answer.notice);
      if (answer.withheld) return withhold(answer.withheld);
      if (!answer.output && !answer.context) return;
      const result = answer.output ?? { content, structuredContent };
      return answer.context ? { ...result, content: [...result.content, textBlock(answer.context)] } : result;
    } catch (error) {
      return withhold(`[withheld: hookrail: ${error.message}]`);
    }
  });

  pi.on("agent_before_settle", async (event, ctx) => {
    if (event.outcome !== "completed") return;
    const answer = await ask("Stop", { ...sessionOf(ctx), stop_hook_active: heldBack });
    tell(ctx, answer.notice);
    heldBack = answer.verdict === "deny";
    if (heldBack) return { entries: [...event.entries, { type: "custom_message", ...message(answer.reason) }], continue: true };
  });
}
