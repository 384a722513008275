// Names the permission that a request needs, and looks for it in a role's synthesised statements.

function s3Permission({ method }, { pathname, searchParams }) {
  const [, bucket, ...parts] = pathname.split("/");
  const key = decodeURIComponent(parts.join("/"));
  if (key === "")
    return { action: method === "GET" ? "s3:ListBucket" : "s3:Bucket", resource: `arn:aws:s3:::${bucket}` };
  const read = searchParams.has("versionId") ? "GetObjectVersion" : "GetObject";
  const remove = searchParams.has("uploadId") ? "AbortMultipartUpload" : "DeleteObject";
  const action = { GET: read, HEAD: read, PUT: "PutObject", POST: "PutObject", DELETE: remove }[method];
  // Sending a part is no upload yet.
  const creates = action === "PutObject" && !searchParams.has("partNumber") && !searchParams.has("uploads");
  return { action: `s3:${action}`, resource: `arn:aws:s3:::${bucket}/${key}`, bucket, key, creates };
}

export function permissionOf(request, body) {
  const url = new URL(request.url, "http://gateway");
  const service =
    /Credential=[^/]+\/[^/]+\/[^/]+\/([^/]+)\//.exec(request.headers.authorization)?.[1] ?? "s3";
  if (service === "states") {
    const input = JSON.parse(body);
    const operation = request.headers["x-amz-target"].split(".")[1];
    return { action: `states:${operation}`, resource: input.stateMachineArn ?? input.executionArn, input };
  }
  if (url.pathname.includes("/account-settings"))
    return { action: "lambda:GetAccountSettings", resource: "*" };
  const invoked = /^\/2015-03-31\/functions\/([^/]+)\/invocations/.exec(url.pathname);
  if (invoked) return { action: "lambda:InvokeFunction", resource: decodeURIComponent(invoked[1]) };
  return service === "s3" ? s3Permission(request, url) : { action: `${service}:Any`, resource: "*" };
}

function matches(patterns, text) {
  return [patterns].flat().some((pattern) => {
    const pieces = pattern.split("*").map((piece) => piece.replace(/[^\w]/g, "\\$&"));
    return new RegExp(`^${pieces.join(".*")}$`, "s").test(text);
  });
}

export function allows(statements, { action, resource }) {
  return statements.some(
    ({ Effect, Action, Resource }) =>
      Effect === "Allow" && matches(Action, action) && matches(Resource, resource),
  );
}
