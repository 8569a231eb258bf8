// This part hands an event to the hooks and reads their answers. It holds no policy.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const settingsPath = fileURLToPath(new URL("../hookrail.json", import.meta.url));
const defaultTimeoutSeconds = 60;
const verdicts = ["pass", "allow", "ask", "deny"];

const paragraphs = (...texts) => texts.filter(Boolean).join("\n\n");
const textBlock = (text) => ({ type: "text", text });

// The file is read for every event, so that a change through hookctl applies at once.
function entriesFor(event) {
  const settings = JSON.parse(readFileSync(settingsPath, "utf8").replace(/^\uFEFF/, ""));
  const selects = ({ matcher }) => !matcher || matcher === "*" || !event.tool_name || new RegExp(matcher).test(event.tool_name);
  return (settings.hooks?.[event.hook_event_name] ?? []).filter(selects).flatMap((group) => group.hooks);
}

// Runs one entry. The clients would wait for ever, so the deadline is kept here.
function start(entry, event) {
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(event);
    const child = spawn("/bin/sh", ["-c", entry.command], {
      cwd: existsSync(event.cwd) ? event.cwd : "/",
      env: { ...process.env, CLAUDE_PROJECT_DIR: event.cwd },
      detached: true, // a process group of its own, which the deadline ends as a whole
    });
    const seconds = entry.timeout ?? defaultTimeoutSeconds;
    const deadline = setTimeout(() => {
      reject(new Error(`a hook gave no answer within ${seconds} s`));
      try {
        process.kill(-child.pid, "SIGKILL");
      } catch {} // it has just ended
    }, seconds * 1000);
    const stdout = [];
    const stderr = [];
    child.on("error", (error) => {
      clearTimeout(deadline);
      reject(error);
    });
    child.on("close", (status) => {
      clearTimeout(deadline);
      resolve({ status, stdout: Buffer.concat(stdout).toString().trim(), stderr: Buffer.concat(stderr).toString().trim() });
    });
    child.stdout.on("data", (data) => stdout.push(data));
    child.stderr.on("data", (data) => stderr.push(data));
    child.stdin.on("error", () => {}); // a hook need not read its input
    child.stdin.end(input);
  });
}

function readAnswer({ status, stdout, stderr }, event) {
  if (status === 2 && event.hook_event_name === "PreToolUse") return { verdict: "deny", reason: stderr };
  if (status !== 0) throw new Error(stderr || `a hook ended with status ${status}`);
  const answer = JSON.parse(stdout || "{}");
  const specific = answer.hookSpecificOutput ?? {};
  return {
    verdict: answer.decision === "block" ? "deny" : specific.permissionDecision,
    reason: answer.reason ?? specific.permissionDecisionReason,
    context: specific.additionalContext,
    notice: answer.systemMessage,
    input: specific.updatedInput,
    output: specific.updatedToolOutput,
  };
}

function merge(answers) {
  const all = (key) => paragraphs(...answers.map((answer) => answer[key]));
  const last = (key) => answers.findLast((answer) => answer[key] !== undefined)?.[key];
  const verdict = verdicts.findLast((verdict) => answers.some((answer) => answer.verdict === verdict)) ?? "pass";
  return { verdict, reason: all("reason"), context: all("context"), notice: all("notice"), input: last("input"), output: last("output") };
}

// Returns the hooks' answer, and never throws. After an error of its own a call is denied, or its output withheld.
async function ask(name, fields) {
  try {
    const event = { hookrail_client: client, hook_event_name: name, ...fields };
    return merge(await Promise.all(entriesFor(event).map(async (entry) => readAnswer(await start(entry, event), event))));
  } catch (error) {
    const problem = `hookrail cannot run the hooks in ${settingsPath}: ${error.message}. The user can find the cause with \`hookctl doctor\`.`;
    if (name === "PreToolUse") return { verdict: "deny", reason: `${problem} The call is blocked.` };
    return { verdict: "pass", notice: problem, withheld: name === "PostToolUse" ? `[withheld: ${problem}]` : undefined };
  }
}

// The clients ignore a new object in place of the one that they passed.
function replaceContent(target, content) {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, content);
}

// A hook's text from before a call reaches the model together with the call's output.
const earlierContext = new Map();

async function beforeTool(call) {
  const answer = await ask("PreToolUse", call);
  if (answer.context && answer.verdict !== "deny") earlierContext.set(call.tool_use_id, answer.context);
  return answer;
}

async function afterTool(call, response) {
  const answer = await ask("PostToolUse", { ...call, tool_response: response });
  answer.context = paragraphs(earlierContext.get(call.tool_use_id), answer.reason, answer.context);
  earlierContext.delete(call.tool_use_id);
  return answer;
}

