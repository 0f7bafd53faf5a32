import * as cdktf from "cdktf";
import type { Construct } from "constructs";

let secretsResolved = 0;

/** Terraform refuses an output that holds a secret and does not say so. An explicit `sensitive` is respected. */
const markOutputs: cdktf.IAspect = {
  visit(node): void {
    if (!cdktf.TerraformOutput.isTerraformOutput(node)) return;
    const before = secretsResolved;
    const resolver = new cdktf.DefaultTokenResolver(new cdktf.StringConcat());
    cdktf.Tokenization.resolve(node.toTerraform(), { scope: node, resolver });
    if (secretsResolved > before) node.sensitive ??= true;
  },
};

/** Marks a token as sensitive, and with it each `TerraformOutput` that holds it. */
export function secret(owner: Construct, token: cdktf.IResolvable): cdktf.IResolvable {
  const watch = (scope: Construct): void => {
    const aspects = cdktf.Aspects.of(cdktf.TerraformStack.of(scope));
    if (!aspects.all.includes(markOutputs)) aspects.add(markOutputs);
  };
  watch(owner);
  return cdktf.Lazy.anyValue({
    produce(context): unknown {
      secretsResolved++;
      if (context.preparing) watch(context.scope);
      // Remote state forgets what is sensitive, so another stack must be told again.
      return cdktf.call("sensitive", [token]);
    },
  });
}
