// The one address that clients, functions and engines know. It runs the functions, holds each to its
// policy and to the payload limit, counts what is used, and passes the rest to a back end.
import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { FunctionPool, failure } from "./functions.js";
import { allows, permissionOf } from "./policy.js";
import { ACCOUNT } from "./synthesise.js";

export const PAYLOAD_LIMIT = 256 * 1024;

const xmlError = (status, code) => ({
  status,
  body: `<Error><Code>${code}</Code><Message>${code}</Message></Error>`,
});

export class Gateway {
  #pools = new Map();
  #running = 0;

  constructor({ environments = 2, logs = false } = {}) {
    this.poolOptions = { size: environments, logs };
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
    for (const { id, step, bundle, environment } of stack.functions) {
      // A request's access key tells whose policy applies.
      const own = { ...environment, AWS_ENDPOINT_URL: this.url, AWS_ACCESS_KEY_ID: step };
      this.#pools.set(id, new FunctionPool({ bundle, environment: own }, this.poolOptions));
    }
  }

  callsTo(step) {
    return this.calls.filter((call) => call.step === step).length;
  }

  /** Notes the size of a state's data, and says whether Step Functions would carry it. */
  fits(value, where) {
    const size = Buffer.byteLength(JSON.stringify(value ?? null));
    this.largestPayload = Math.max(this.largestPayload, size);
    if (size > PAYLOAD_LIMIT) this.violations.push(`${where} has a payload of ${size} bytes`);
    return size <= PAYLOAD_LIMIT;
  }

  async invoke(step, event) {
    const { id } = this.stack.functions.find((each) => each.step === step);
    const tooLarge = failure("States.DataLimitExceeded", "The payload is over 256 KiB.");
    if (!this.fits(event, step)) return tooLarge;
    const invokeOnce = async ({ signal } = {}) => {
      const call = { step, event };
      this.calls.push(call);
      this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#running);
      const environment = { ...this.#pools.get(id).environment, ...this.environment };
      call.reply = await this.#pools.get(id).invoke(event, { signal, environment });
      this.#running--;
      return call.reply;
    };
    const reply = await this.deliver(invokeOnce, { step, event });
    return this.fits(reply.payload, step) ? reply : tooLarge;
  }

  invokeForWorkflow(arn, event) {
    const { step } = this.stack.functions.find(({ id }) => arn.includes(id));
    const { statements } = this.stack.stateMachine;
    if (arn.startsWith("arn:") && !allows(statements, { action: "lambda:InvokeFunction", resource: arn }))
      this.violations.push(`the workflow may not invoke ${arn}`);
    return this.invoke(step, event);
  }

  stop() {
    this.server.close().closeAllConnections();
    for (const pool of this.#pools.values()) pool.stop();
  }

  async #answer(permission, request, body) {
    const { action, resource } = permission;
    const accessKey = /Credential=([^/]+)/.exec(request.headers.authorization)?.[1];
    const caller = this.stack.functions.find(({ step }) => step === accessKey);
    if (caller) {
      this.requests.push({ step: caller.step, action, resource });
      if (!allows(caller.statements, permission)) {
        this.violations.push(`${caller.step} may not ${action} on ${resource}`);
        return xmlError(403, "AccessDenied");
      }
      if (action.startsWith("s3:") && this.isBusy(permission)) return xmlError(503, "SlowDown");
    }
    if (action === "lambda:GetAccountSettings")
      return {
        body: JSON.stringify({ AccountLimit: { UnreservedConcurrentExecutions: this.accountLimit } }),
      };
    if (action === "cloudformation:Any")
      return this.#describeStack(new URLSearchParams(String(body)).get("StackName"));
    if (action !== "lambda:InvokeFunction") return this.backEnd.answer?.(permission);
    const { failed, payload } = await this.invokeForWorkflow(resource, JSON.parse(body));
    return { headers: failed ? { "X-Amz-Function-Error": "Unhandled" } : {}, body: JSON.stringify(payload) };
  }

  #describeStack(name) {
    if (name !== "Evoprep") {
      const error = "<Error><Code>ValidationError</Code><Message>The stack does not exist</Message></Error>";
      return { status: 400, body: `<ErrorResponse>${error}</ErrorResponse>` };
    }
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
