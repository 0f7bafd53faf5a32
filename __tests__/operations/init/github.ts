// A stand-in for GitHub: enough of Actions to run a workflow's own commands, and enough of the API for the real gh.
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { parse } from "yaml";
import { folderWith } from "../../helpers/folders";
import { run } from "../../helpers/run";
import { linkDependencies } from "./support";

export const REPOSITORY = "example/mirror";
export const BOT = "github-actions[bot]";

/** Comments come one to a page. */
export async function startApi() {
  const state = { comments: [], reviewed: new Set<string>() };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const route = `${request.method} ${pathname.replace(`/repos/${REPOSITORY}/`, "")}`;
    const last = route.split("/").pop();
    const reply = (status, body, headers = {}) =>
      void response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(body));

    if (route.startsWith("GET environments/"))
      return reply(200, {
        protection_rules: state.reviewed.has(last) ? [{ type: "required_reviewers" }] : [],
      });
    if (route === "GET issues/7/comments") {
      const page = Number(searchParams.get("page") ?? 1);
      const link = page < state.comments.length && `<${url}${pathname}?page=${page + 1}>; rel="next"`;
      return reply(200, state.comments.slice(page - 1, page), link ? { link } : {});
    }
    const { body } = (await json(request)) as { body: string };
    if (body.length > 65_536) return reply(422, { message: "Body is too long" });
    if (route.startsWith("PATCH issues/comments/"))
      state.comments.find(({ id }) => id === Number(last)).body = body;
    else if (route === "POST issues/7/comments")
      state.comments.push({ id: 1000 + state.comments.length, user: { login: BOT }, body });
    else return reply(404, { message: "Not Found" });
    reply(200, {});
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { ...state, url, stop: () => server.close().closeAllConnections() };
}

/** The few operators that the workflow uses mean the same in JavaScript. */
function evaluate(expression: string, contexts) {
  const source = expression.replace(/'[^']*'|[a-z]+(\.[\w-]+)+/g, (word) =>
    word.startsWith("'") ? word : word.replace(/\.([\w-]+)/g, '?.["$1"]'),
  );
  return new Function(...Object.keys(contexts), "cancelled", "always", `return ${source}`)(
    ...Object.values(contexts),
    () => false,
    () => true,
  );
}

const expand = (values = {}, contexts) =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      String(value).replace(/\$\{\{(.*?)\}\}/g, (_, expression) => evaluate(expression, contexts) ?? ""),
    ]),
  );

function shouldRun(condition = "true", allIsWell: boolean, contexts) {
  const expression = condition.replace(/^\$\{\{|\}\}$/g, "");
  return (allIsWell || /(cancelled|always)\(\)/.test(expression)) && evaluate(expression, contexts);
}

/** A folder with the files that a pattern such as `/a/*.txt` matches, if there are any. */
function gather(pattern: string) {
  const [folder, suffix] = pattern.split("/*");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(suffix)) : [];
  const files = names.map((name) => [name, readFileSync(join(folder, name))]);
  return names.length > 0 ? folderWith(Object.fromEntries(files)) : undefined;
}

export const pullRequest = (sha: string, from = REPOSITORY) => ({
  event_name: "pull_request",
  event: { pull_request: { number: 7, head: { sha, repo: { full_name: from } } } },
});

/**
 * Runs a workflow's jobs in order, each in a new workspace. Only a job that asks for credentials gets the `aws`
 * environment. `approve` is awaited before a job that names an environment, and may give it more variables.
 */
export async function runWorkflow(
  repository,
  file,
  event,
  { api, aws = {}, approve = undefined, onCredentials = undefined },
) {
  const workflow = parse(readFileSync(join(repository, ".github/workflows", file), "utf8"));
  const github = { repository: REPOSITORY, token: "made-up", run_attempt: 1, ...event };
  const results = {};
  const jobs = {};
  const artifacts = {};
  const roles = [];

  async function runJob(job, matrix) {
    const [workspace, temp] = [folderWith(), folderWith({ summary: "" })];
    const contexts = {
      github,
      matrix: expand(matrix, { vars: {} }),
      vars: {},
      runner: { temp },
      env: {},
      steps: {},
    };
    contexts.env = expand({ ...workflow.env, ...job.env }, contexts);
    const env = {
      ...process.env,
      ...(job.environment && (await approve?.(job.environment))),
      RUNNER_TEMP: temp,
      GITHUB_STEP_SUMMARY: join(temp, "summary"),
      GITHUB_API_URL: api.url,
      GITHUB_SERVER_URL: api.url,
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_RUN_ID: "1",
      GH_CONFIG_DIR: join(temp, "gh"),
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_TELEMETRY: "false",
      DO_NOT_TRACK: "1",
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
    };
    const actions = {
      "actions/checkout": () => cpSync(repository, workspace, { recursive: true }),
      "actions/setup-node": () => {},
      "hashicorp/setup-terraform": () => {},
      "aws-actions/configure-aws-credentials": (inputs) => {
        expect(job.permissions["id-token"]).toBe("write");
        roles.push(inputs["role-to-assume"]);
        onCredentials?.();
        Object.assign(env, aws, { AWS_REGION: inputs["aws-region"] });
      },
      "actions/upload-artifact": ({ name, path }) => {
        const folder = path.includes("*") ? gather(path) : path;
        if (folder && existsSync(folder)) artifacts[name] = folder;
      },
      "actions/download-artifact": ({ name, pattern, path = workspace }) => {
        const names = name
          ? [name]
          : Object.keys(artifacts).filter((each) => each.startsWith(pattern.slice(0, -1)));
        for (const each of names) cpSync(artifacts[each], path, { recursive: true });
      },
    };

    let result = "success";
    let log = "";
    for (const step of job.steps) {
      if (!shouldRun(step.if, result === "success", contexts)) continue;
      const cwd = join(workspace, step["working-directory"] ?? workflow.defaults.run["working-directory"]);
      if (step.uses) actions[step.uses.split("@")[0]](expand(step.with, contexts));
      else if (step.run === "npm ci") linkDependencies(cwd);
      else {
        const { status, stdout, stderr } = await run(
          ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.run],
          {
            cwd,
            env: { ...env, ...contexts.env, ...expand(step.env, contexts) },
          },
        );
        log += stdout + stderr;
        if (status !== 0) result = "failure";
        if (step.id) contexts.steps[step.id] = { outcome: status === 0 ? "success" : "failure" };
      }
    }
    return { result, log, summary: readFileSync(join(temp, "summary"), "utf8") };
  }

  for (const [id, job] of Object.entries(workflow.jobs)) {
    const allIsWell = [job.needs ?? []].flat().every((name) => results[name].result === "success");
    results[id] = { result: "skipped" };
    if (!shouldRun(job.if, allIsWell, { github, needs: results })) continue;
    results[id].result = "success";
    for (const matrix of job.strategy?.matrix.include ?? [undefined]) {
      const ended = await runJob(job, matrix);
      jobs[matrix ? `${id} ${matrix.stage}` : id] = ended;
      if (ended.result === "failure") results[id].result = "failure";
    }
  }
  /** Each job that ran, in order, with the end of its log if it failed. */
  const outline = Object.entries(jobs).map(([name, { result, log }]) =>
    result === "success" ? name : `${name} failed: ${log.slice(-3000)}`,
  );
  return { outline, jobs, artifacts, roles };
}
