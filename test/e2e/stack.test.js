import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import validateStateMachine from "asl-validator";
import { App, CfnResource, Stack } from "aws-cdk-lib";
import { AccountRootPrincipal, Role } from "aws-cdk-lib/aws-iam";
import { Bucket } from "aws-cdk-lib/aws-s3";
import { AwsSolutionsChecks } from "cdk-nag";
import { build } from "esbuild";
import { EvoprepFleet } from "evoprep/cdk";
import { expect, test } from "vitest";
import { CLI, ROOT, readJson, scratch } from "../support/files.js";
import { resolveStack, resourcesOf, VERSION_NUMBER } from "../support/fleet/synthesise.js";

/** A user's own app. */
function synthesiseApp(propsOf, more) {
  const folder = scratch();
  const context = {
    "aws:cdk:enable-asset-metadata": true,
    // Synthesis then fails unless the template passes AWS's own validator.
    "@aws-cdk/core:validateAgainstDefaultRules": true,
  };
  const app = new App({ outdir: folder, context });
  const stack = new Stack(app, "Mine");
  const fleet = new EvoprepFleet(stack, "Fleet", propsOf(stack));
  more?.(fleet, stack);
  app.synth();
  return { folder, template: readJson(folder, "Mine.template.json"), app };
}

test("the default stack passes cdk-nag and asl-validator, keeps its buckets, and needs no custom resource", () => {
  const { app, ...assembly } = synthesiseApp(() => ({}));
  const rulesBrokenIn = (root) =>
    new AwsSolutionsChecks().validateScope(root).violations.map(({ ruleName }) => ruleName);
  expect(rulesBrokenIn(app)).toEqual([]);
  expect(rulesBrokenIn(new Bucket(new Stack(new App(), "Careless"), "Open").stack)).toContain(
    "AwsSolutions-S10",
  );

  const { definition } = resolveStack(assembly, () => "name").stateMachine;
  const { isValid, errorsText } = validateStateMachine(JSON.parse(definition));
  expect(isValid, errorsText()).toBe(true);
  expect(definition.match(/:function:[^"]*/g).filter((arn) => !arn.endsWith(`:${VERSION_NUMBER}`))).toEqual(
    [],
  );
  const { template } = assembly;
  for (const type of ["S3::Bucket", "Lambda::Version"]) {
    expect(new Set(resourcesOf(template, type).map(([, { DeletionPolicy }]) => DeletionPolicy))).toEqual(
      new Set(["Retain"]),
    );
  }
  expect(Object.values(template.Resources).filter(({ Type }) => !Type.startsWith("AWS::"))).toEqual([]);
  expect(resourcesOf(template, "CloudWatch::Alarm")).toHaveLength(2);
});

test("a template that breaks CloudFormation's schemas would not have been synthesised", () => {
  const withTypo = (stack) => {
    new CfnResource(stack, "Typo", { type: "AWS::SQS::Queue", properties: { Visibility: 1 } });
    return {};
  };
  expect(() => synthesiseApp(withTypo)).toThrow(/Visibility/);
});

test("an existing bucket is used under its prefix alone", () => {
  const { template } = synthesiseApp((stack) => ({
    bucket: Bucket.fromBucketName(stack, "Lake", "lake"),
    prefix: "ml/",
    retention: 3,
  }));
  const [[, work], ...others] = resourcesOf(template, "S3::Bucket");
  expect([work.Properties.LifecycleConfiguration.Rules[0].ExpirationInDays, others]).toEqual([10, []]);
  const granted = JSON.stringify(resourcesOf(template, "IAM::Policy")).match(/:::lake\/[^"]*/g);
  expect(new Set(granted.map((arn) => arn.split("/")[1]))).toEqual(new Set(["ml"]));
  expect(JSON.stringify(template)).toContain('"Value":"ml/inbox/"');
});

test("a setting that cannot work is refused by name", () => {
  expect(() => synthesiseApp(() => ({ memory: 20_000 }))).toThrow(`The fleet's "memory" must be`);
  expect(() => synthesiseApp(() => ({ costcap: 1 }))).toThrow('Did you mean "costCap"');
  expect(() => synthesiseApp(() => ({ dailyCap: 5 }))).toThrow('at least its "costCap", 10');
});

test("grantUse gives a role the policy that the stack prints, and that the clients' tests run under", () => {
  const grant = (fleet, stack) =>
    fleet.grantUse(new Role(stack, "Analyst", { assumedBy: new AccountRootPrincipal() }));
  const { template } = synthesiseApp(() => ({}), grant);
  const [, { Properties }] = resourcesOf(template, "IAM::Policy").find(([id]) => id.startsWith("Analyst"));
  template.Outputs.Granted = { Value: Properties.PolicyDocument.Statement };
  const { outputs, userStatements } = resolveStack({ folder: "", template }, (id) => id);
  expect(outputs.at(-1).Value).toEqual(userStatements);
  expect(JSON.stringify(userStatements)).not.toContain("states:");
});

test.each(["evolve", "evaluate"])(
  "%s's bundle is under 1 MB without the AWS SDK, and has no file reader",
  async (name) => {
    const { outputFiles, metafile } = await build({
      entryPoints: [join(ROOT, `functions/${name}.ts`)],
      external: ["@aws-sdk/*"],
      bundle: true,
      platform: "node",
      format: "esm",
      minifySyntax: true,
      minifyWhitespace: true,
      write: false,
      metafile: true,
    });
    expect(outputFiles[0].contents.length).toBeLessThan(1e6);
    expect(
      Object.keys(metafile.inputs).filter((path) =>
        /shared\/(formats|report|options|export|results|tasks\/(?!\w+\/search\/|load-searches))/.test(path),
      ),
    ).toEqual([]);
  },
);

test("the command line and the library load no AWS code until the fleet is asked for", () => {
  const loadsAws = (entry) => {
    const loaded = new Set([entry]);
    for (const file of loaded) {
      const code = readFileSync(file, "utf8");
      if (/@smithy|AWS_REGION/.test(code)) return true;
      for (const [, chunk] of code.matchAll(/(?:from|import) ?"(\.\/[^"]+)"/g))
        loaded.add(join(dirname(file), chunk));
    }
    return false;
  };
  const entries = [CLI, ...["index", "worker", "aws"].map((name) => join(ROOT, `dist/${name}.js`))];
  expect(entries.map(loadsAws)).toEqual([false, false, false, true]);
});
