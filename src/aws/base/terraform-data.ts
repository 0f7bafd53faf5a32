import { TerraformResource } from "cdktf";
import type { Construct } from "constructs";

/**
 * A `terraform_data`. cdktf's own `DataResource` starts `terraform version` for each one in every synthesis,
 * which then fails where only OpenTofu is installed. Our stacks' `required_version` asks for more than it does.
 */
export class TerraformData extends TerraformResource {
  constructor(scope: Construct, id: string) {
    super(scope, id, { terraformResourceType: "terraform_data" });
  }

  get id(): string {
    return this.getStringAttribute("id");
  }
}
