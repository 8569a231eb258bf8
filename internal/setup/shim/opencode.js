// This part speaks both versions of OpenCode's plugin interface. Kilo has the first.
import { createHash } from "node:crypto";

// Returns what the user typed, followed by the names and the texts of the files that go with it.
function withAttachments(typed, urls, texts = []) {
  const names = urls.filter((url) => url?.startsWith("file:")).map((url) => `Content from @${fileURLToPath(url)}:`);
  const attached = [...names, ...texts].join("\n");
  return attached ? `${typed}\n--- Attached by the client ---\n${attached}` : typed;
}

// What both versions do alike. The host can look up a session's parent, show a notice, and send the agent a message.
function conversations(cwd, host) {
  const sessions = new Map();

  // A subagent has a session of its own. It counts as part of the user's, where its questions are answered.
  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const parent = await host.parentOf(id).catch(() => undefined);
      const fields = parent ? { ...(await sessionOf(parent)).fields, agent_id: id } : { session_id: id, cwd };
      if (!sessions.has(id)) sessions.set(id, { fields });
    }
    return sessions.get(id);
  }

  function shown(answer) {
    if (answer.notice) host.tell(answer.notice).catch(() => console.error(answer.notice));
    return answer;
  }

  const callOf = async (id, tool, input, callID) => ({ ...(await sessionOf(id)).fields, tool_name: tool, tool_input: input, tool_use_id: callID });

  return {
    async prompt(id, text) {
      const session = await sessionOf(id);
      session.start ??= ask("SessionStart", { ...session.fields, source: "startup" }).then(shown);
      await session.start;
      // Only the user's own words can approve a call.
      if (session.fields.agent_id || session.sent === text) return;
      session.sent = undefined;
      const answer = shown(await ask("UserPromptSubmit", { ...session.fields, prompt: text }));
      if (answer.verdict === "deny") throw new Error(shown({ notice: answer.reason }).notice);
      session.context = answer.context;
    },

    async context(id) {
      const session = sessions.get(id);
      return paragraphs((await session?.start)?.context, session?.context);
    },

    async before(...call) {
      const answer = shown(await beforeTool(await callOf(...call)));
      if (answer.verdict === "deny" || answer.verdict === "ask") throw new Error(paragraphs(answer.reason, answer.context));
      return answer;
    },

    after: async (response, ...call) => shown(await afterTool(await callOf(...call), response)),

    async stop(id) {
      const session = sessions.get(id);
      if (!session || session.fields.agent_id) return;
      const answer = shown(await ask("Stop", { ...session.fields, stop_hook_active: session.sent !== undefined }));
      session.sent = answer.verdict === "deny" ? answer.reason : undefined;
      if (session.sent) await host.send(id, session.sent).catch(() => shown({ notice: answer.reason }));
    },
  };
}

async function server({ client: api, directory }) {
  const hooks = conversations(directory, {
    parentOf: async (id) => (await api.session.get({ path: { id } })).data.parentID,
    tell: async (message) => api.tui.showToast({ body: { message, variant: "warning" } }),
    send: async (id, text) => api.session.promptAsync({ path: { id }, body: { parts: [textBlock(text)] } }),
  });
  const interrupted = new Set();
  return {
    async "chat.message"({ sessionID }, { parts }) {
      const texts = (attached) => parts.filter((part) => part.type === "text" && Boolean(part.synthetic) === attached).map((part) => part.text);
      const urls = parts.map((part) => part.url);
      interrupted.delete(sessionID);
      await hooks.prompt(sessionID, withAttachments(texts(false).join("\n"), urls, texts(true)));
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const text = await hooks.context(sessionID);
      if (text) system.push(text);
    },

    async "tool.execute.before"({ sessionID, tool, callID }, { args }) {
      const answer = await hooks.before(sessionID, tool, args, callID);
      if (answer.input) replaceContent(args, answer.input);
    },

    async "tool.execute.after"({ sessionID, tool, args, callID }, result) {
      if (!result) return;
      const answer = await hooks.after(result, sessionID, tool, args, callID);
      const isMCP = Array.isArray(result.content);
      if (answer.withheld) {
        replaceContent(result, isMCP ? { content: [textBlock(answer.withheld)] } : { title: tool, output: answer.withheld, metadata: {} });
      } else if (answer.output) {
        replaceContent(result, answer.output);
      }
      if (answer.context && isMCP) result.content.push(textBlock(answer.context));
      else if (answer.context) result.output = paragraphs(result.output, answer.context);
    },

    async event({ event }) {
      const id = event.properties?.sessionID;
      if (event.type === "session.error") interrupted.add(id);
      if (event.type === "session.idle" && !interrupted.has(id)) await hooks.stop(id);
    },
  };
}

async function setup(ctx) {
  if (!ctx.tool?.hook) return; // version 1 calls this too
  const hooks = conversations(ctx.location.directory, {
    parentOf: async (sessionID) => (await ctx.session.get({ sessionID })).parentID,
    tell: async (message) => console.error(message),
    send: async (sessionID, text) => ctx.session.synthetic({ sessionID, text }),
  });
  // The calls that the execute tool makes all have its id.
  const callOf = (event) => [event.sessionID, event.tool, event.input, `${event.id}:${event.tool}`];
  const approved = new Set(); // an approval is for one tool, and not for whatever else the client asks about

  await ctx.session.hook("prompt", ({ sessionID, prompt }) => {
    const urls = (prompt.files ?? []).map((file) => file.uri);
    return hooks.prompt(sessionID, withAttachments(prompt.text, urls));
  });

  await ctx.session.hook("context", async (event) => {
    const text = await hooks.context(event.sessionID);
    if (text) event.system.push(textBlock(text));
  });

  await ctx.tool.hook("execute.before", async (event) => {
    const answer = await hooks.before(...callOf(event));
    if (answer.input) event.input = answer.input;
    if (answer.verdict === "allow") approved.add(`${event.id}:${event.tool}`);
    else approved.delete(`${event.id}:${event.tool}`);
  });

  await ctx.permission.hook("evaluate", (event) => {
    if (event.effect === "ask" && approved.has(`${event.source?.id}:${event.action}`)) event.effect = "allow";
  });

  await ctx.tool.hook("execute.after", async (event) => {
    approved.delete(`${event.id}:${event.tool}`);
    if (event.status === "error") {
      const answer = await hooks.after({ message: event.error.message }, ...callOf(event));
      const message = paragraphs(answer.withheld ?? answer.output?.message ?? event.error.message, answer.context);
      if (message !== event.error.message) event.error.message = message;
      return;
    }
    const answer = await hooks.after(event.result, ...callOf(event));
    if (answer.withheld) event.result = { output: answer.withheld, content: [textBlock(answer.withheld)] };
    else if (answer.output) event.result = answer.output;
    if (answer.context) {
      const content = event.result.content ?? JSON.stringify(event.result.output ?? "");
      event.result = { ...event.result, content: [...(Array.isArray(content) ? content : [textBlock(content)]), textBlock(answer.context)] };
    }
  });

  void (async () => {
    for await (const event of ctx.event.subscribe({ types: ["session.execution.succeeded"] })) void hooks.stop(event.data.sessionID);
  })().catch((error) => console.error(`hookrail: Stop hooks no longer run: ${error.message}`));
}

// A project's copy must not take the place of the user's, so each has an id of its own.
export default { id: `hookrail-${createHash("sha256").update(settingsPath).digest("hex").slice(0, 8)}`, server, setup };
