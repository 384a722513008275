#!/usr/bin/env bash
# The fleet's slower tests: cfn-lint, the end-to-end suite on moto and the full-size fault and
# limit tests. Name parts (lint, moto, full) to run only those. It needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/conda.sh

conda_tools moto python=3.12 moto=5.1.22 antlr-python-runtime jsonpath-ng
unset "${!AWS_@}"
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_DEFAULT_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
export AWS_ENDPOINT_URL=http://127.0.0.1:9

scratch=$(mktemp -d)
server=
trap 'rm -rf "$scratch"; [ -z "$server" ] || kill "$server"' EXIT

free_port() {
  python -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# conda-forge's later builds of cfn-lint fail to start. This one is told of three things that Lambda has gained since.
# W3005 is off: it objects to the explicit dependency on a role, which CDK always writes.
lint() (
  CDK_OUTDIR="$scratch/cdk.out" node dist/cdk-app.js
  conda_tools cfn-lint python=3.12 cfn-lint=0.71.1
  cfn-lint --template "$scratch/cdk.out/Evoprep.template.json" \
    --override-spec test/support/fleet/cfn-lint-additions.json --ignore-checks W3005
)

moto() {
  local port lambda_port
  port=$(free_port) lambda_port=$(free_port)
  # moto calls Lambda at MOTO_PORT, where the tests' gateway listens.
  MOTO_PORT="$lambda_port" moto_server -H 127.0.0.1 -p "$port" >.cache/moto.log 2>&1 &
  server=$!
  until (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do kill -0 "$server" && sleep 0.2 || exit 1; done
  EVOPREP_TEST_ENDPOINT="http://127.0.0.1:$port" EVOPREP_TEST_LAMBDA_PORT="$lambda_port" \
    node_modules/.bin/vitest run --mode all test/e2e/service.test.js
}

full() {
  node_modules/.bin/vitest run --mode all --no-file-parallelism test/e2e/scale.test.js test/e2e/cost-cap.test.js
}

for part in ${@:-lint moto full}; do "$part"; done
