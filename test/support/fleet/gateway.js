// The one address that clients, functions and engines know. It runs the functions, holds everyone to their policy
// and to AWS's limits, keeps a bill, and passes the rest to a back end.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { FunctionPool, failure } from "./functions.js";
import { allows, permissionOf } from "./policy.js";
import { billFor, RateLimits } from "./quotas.js";
import { ACCOUNT, VERSION_NUMBER } from "./synthesise.js";

export const PAYLOAD_LIMIT = 256 * 1024;

/** The access key of whoever owns the account. Any other that is no function's has a user's rights. */
export const OWNER = "owner";

export const json = (value, status = 200) => ({ status, body: JSON.stringify(value) });

const xmlError = (status, code) => ({
  status,
  body: `<Error><Code>${code}</Code><Message>${code}</Message></Error>`,
});

const NO_SUCH_STACK = {
  status: 400,
  body: "<ErrorResponse><Error><Code>ValidationError</Code><Message>The stack does not exist</Message></Error></ErrorResponse>",
};

export class Gateway {
  #pools = new Map();
  #running = 0;
  #rates = new RateLimits();

  /** `speed` is how much faster than real time the functions' clock runs. */
  constructor({ environments = 2, logs = false, speed = 1 } = {}) {
    const origin = Date.now();
    this.clock = { origin, speed, now: () => Math.round(origin + (Date.now() - origin) * speed) };
    this.poolOptions = { size: environments, logs, clock: this.clock };
    this.reset();
  }

  /** Clears the counts, and the faults that a test set. */
  reset() {
    Object.assign(this, {
      /** Every invocation, and every AWS request of a function. */
      calls: [],
      requests: [],
      /** Broken policies and limits. */
      violations: [],
      mostAtOnce: 0,
      largestPayload: 0,
      accountLimit: 1000,
      /** Calls and requests that were refused for the account's limits. */
      throttled: [],
      /** What the user may do beside using the fleet. */
      ownRights: [],
      /** Replace this to lose events of EventBridge. */
      isLost: () => false,
      /** Changes to the functions' variables. */
      environment: {},
      /** Replace these to delay, repeat or fail invocations, and to have S3 answer 503. */
      deliver: (invoke) => invoke(),
      isBusy: () => false,
    });
  }

  async listen(port = 0) {
    this.server = createServer((request, response) =>
      this.#serve(request, response).catch((error) => response.destroy(error)),
    );
    this.server.keepAliveTimeout = 0;
    await once(this.server.listen(port, "127.0.0.1"), "listening");
    this.port = this.server.address().port;
    this.url = `http://127.0.0.1:${this.port}`;
  }

  /** The back end has a `url`, and may `answer` a request itself. */
  attach(stack, backEnd) {
    Object.assign(this, { stack, backEnd });
    for (const own of stack.functions) {
      const environment = { ...own.environment, AWS_ENDPOINT_URL: this.url };
      // The queues' readers only wait for requests, which a fast clock does not hurry.
      const timeout = own.timeout * (["start", "dispatch"].includes(own.step) ? this.clock.speed : 1);
      this.#pools.set(own.step, new FunctionPool({ ...own, environment, timeout }, this.poolOptions));
    }
  }

  callsTo(step) {
    return this.calls.filter((call) => call.step === step).length;
  }

  /** What AWS would charge for a run's calls and these transitions. */
  billOf(run, transitions) {
    return billFor(
      this.calls.filter((call) => call.run === run),
      transitions,
    );
  }

  /** Sends what EventBridge would when a review is due. */
  review() {
    return this.backEnd.toMailbox({ "detail-type": "Scheduled Event", id: randomUUID(), detail: {} });
  }

  /** Sends the event of an execution's end, if one of the stack's rules asks for it. */
  announce({ name, status, error = null, cause = null }) {
    const detail = { stateMachineArn: this.stack.stateMachine.arn, name, status, error, cause };
    const event = { source: "aws.states", "detail-type": "Step Functions Execution Status Change", detail };
    const matches = (pattern, value) =>
      Array.isArray(pattern)
        ? pattern.includes(value)
        : Object.keys(pattern).every((key) => matches(pattern[key], value?.[key]));
    const isWanted = this.stack.rules.some(
      ({ EventPattern }) => EventPattern && matches(EventPattern, event),
    );
    return isWanted && !this.isLost(event) && this.backEnd.toMailbox(event);
  }

  /** Notes the size of a state's data, and says whether Step Functions would carry it. */
  fits(value, where) {
    const size = Buffer.byteLength(JSON.stringify(value ?? null));
    this.largestPayload = Math.max(this.largestPayload, size);
    if (size > PAYLOAD_LIMIT) this.violations.push(`${where} has a payload of ${size} bytes`);
    return size <= PAYLOAD_LIMIT;
  }

  async invoke(step, event, run) {
    const pool = this.#pools.get(step);
    const tooLarge = failure("States.DataLimitExceeded", "The payload is over 256 KiB.");
    if (!this.fits(event, step)) return tooLarge;
    const invokeOnce = async (options) => {
      if (this.#running >= this.accountLimit) {
        this.throttled.push(step);
        return failure("Lambda.TooManyRequestsException", "Rate Exceeded.");
      }
      const call = { step, event, run, requests: [] };
      this.calls.push(call);
      this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#running);
      call.reply = await pool.invoke(call, {
        ...options,
        environment: { ...pool.environment, ...this.environment },
      });
      this.#running--;
      return call.reply;
    };
    const reply = await this.deliver(invokeOnce, { step, event: event.event ?? event, run });
    return this.fits(reply.payload, step) ? reply : tooLarge;
  }

  invokeForWorkflow(arn, event, run) {
    const { step } = this.stack.functions.find(({ id }) => arn.includes(id));
    const { statements } = this.stack.stateMachine;
    if (arn.startsWith("arn:") && !allows(statements, { action: "lambda:InvokeFunction", resource: arn }))
      this.violations.push(`the workflow may not invoke ${arn}`);
    return this.invoke(step, event, run);
  }

  stop() {
    this.isStopped = true;
    this.server.close().closeAllConnections();
    for (const pool of this.#pools.values()) pool.stop();
  }

  /** An answer, if the request is beyond its caller's rights or the account's rates. */
  #refusal(permission, request) {
    const { action, resource, more = [] } = permission;
    const accessKey = /Credential=([^/]+)/.exec(request.headers.authorization)?.[1] ?? OWNER;
    if (accessKey === OWNER || action === "lambda:InvokeFunction") return undefined;
    const caller = this.stack.functions.find(({ step }) => step === accessKey.split(".")[0]);
    const { step, statements } = caller ?? {
      step: "user",
      statements: [...this.stack.userStatements, ...this.ownRights],
    };
    this.requests.push({ step, action, resource });
    this.#pools.get(step)?.callBy(accessKey)?.requests.push(permission);
    const lacking = [permission, ...more].find((needed) => !allows(statements, needed));
    if (lacking) {
      this.violations.push(`${step} may not ${lacking.action} on ${lacking.resource}`);
      return xmlError(403, "AccessDenied");
    }
    if (caller && action.startsWith("s3:") && this.isBusy(permission)) return xmlError(503, "SlowDown");
    if (this.#rates.allows(action, this.clock.now())) return undefined;
    this.throttled.push(action);
    return action.startsWith("cloudformation:")
      ? xmlError(429, "Throttling")
      : json({ __type: "ThrottlingException" }, 429);
  }

  async #answer(permission, request, body) {
    const { action, resource, name } = permission;
    if (name && name !== "Evoprep") return NO_SUCH_STACK;
    const refusal = this.#refusal(permission, request);
    if (refusal) return refusal;
    if (action === "lambda:GetAccountSettings")
      return json({ AccountLimit: { UnreservedConcurrentExecutions: this.accountLimit } });
    if (action === "lambda:ListVersionsByFunction") {
      // The last is of a deployment that is still under way.
      const versions = ["$LATEST", 1, VERSION_NUMBER, VERSION_NUMBER + 1];
      return json({ Versions: versions.map((version) => ({ Version: String(version) })) });
    }
    if (action === "lambda:DeleteFunction") return { status: 204 };
    if (name) return this.#describeStack();
    if (action !== "lambda:InvokeFunction") return this.backEnd.answer?.(permission);
    const { failed, payload } = await this.invokeForWorkflow(resource, JSON.parse(body));
    return { headers: failed ? { "X-Amz-Function-Error": "Unhandled" } : {}, body: JSON.stringify(payload) };
  }

  #describeStack() {
    const members = this.stack.outputs.map(
      ({ key, Description = "", Value }) =>
        `<member><OutputKey>${key}</OutputKey><Description>${Description}</Description><OutputValue>${Value}</OutputValue></member>`,
    );
    const result = `<DescribeStacksResult><Stacks><member><Outputs>${members.join("")}</Outputs></member></Stacks></DescribeStacksResult>`;
    return { body: `<DescribeStacksResponse>${result}</DescribeStacksResponse>` };
  }

  async #serve(request, response) {
    const body = await buffer(request);
    const permission = permissionOf(request, body);
    const answer = await this.#answer(permission, request, body);
    if (answer) return void response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
    const { expect: _, ...headers } = request.headers;
    // Past the gateway, every caller is the account.
    if (headers.authorization)
      headers.authorization = headers.authorization.replace(/(?<=Credential=)[^/]+/, ACCOUNT);
    const options = { method: request.method, path: request.url, headers };
    const passing = httpRequest(this.backEnd.url, options).on("error", (error) => response.destroy(error));
    const [passed] = await once(passing.end(body), "response");
    passed.pipe(response.writeHead(passed.statusCode, passed.headers));
    if (passed.statusCode === 200) this.backEnd.after?.(permission);
  }
}
