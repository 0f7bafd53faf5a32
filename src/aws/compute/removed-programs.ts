import { TerraformElement } from "cdktf";
import type { Construct } from "constructs";
import type { Host } from "../../mirror/hosts";

// prettier-ignore
const OBJECTS: Record<Host["role"], readonly string[]> = {
  server: ["lib_manifest_py"],
  manager: [
    "lib_manager_api_py", "lib_manifest_py", "lib_stale_py", "lib_start_job_py", "lib_status_py", "lib_sync_requests_py",
  ],
  worker: [
    "bin_containers_py", "bin_credentials_py", "bin_docker", "bin_guard_py", "bin_hook", "bin_job", "bin_processes_py",
    "bin_runner_py", "bin_settings_py", "bin_tree_py", "lib_check_worker_py", "lib_flat_toml_py", "lib_manager_api_py",
    "lib_manifest_py", "lib_register_py",
  ],
};

/** The `removed` blocks for states in which each of a group's programs is an object of its own. */
export class RemovedPrograms extends TerraformElement {
  private readonly addresses: readonly string[];

  constructor(group: Construct, role: Host["role"]) {
    super(group, "removed-programs");
    const prefix = group.node.id.replace(/\W/g, "_");
    this.addresses = OBJECTS[role].map((name) => `aws_s3_object.${prefix}_${name}`);
  }

  override toTerraform(): unknown {
    // Without the lifecycle, OpenTofu would leave the object in the bucket.
    return { removed: this.addresses.map((from) => ({ from, lifecycle: { destroy: true } })) };
  }
}
