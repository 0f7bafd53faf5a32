import { isSecretVariable } from "../../../support/secrets/names";
import { checkPaths, valuesOf, withoutSecrets } from "./arguments";
import type { MirrorDraft, Entry } from "./draft";

const hostPath = (volume: string): string => volume.replace(/:.*/, "");

/** Moves the variables of `docker run` that hold secrets to `env`, where a reference fits. */
export function convertContainer(draft: MirrorDraft, env: Record<string, string>): Entry {
  const { docker_image: image, docker_volumes = [], docker_options = [] } = draft.given;
  const docker = draft.conf.docker.values;
  if (image === undefined || !docker.enable) {
    const key = ["docker_image", "docker_volumes", "docker_options"].find((each) => each in draft.given);
    if (key)
      draft.warn(key, "the docker settings are left out: they need both [docker] enable and docker_image.");
    return {};
  }
  const volumes = [...(docker.volumes ?? []), ...docker_volumes];
  checkPaths(
    draft,
    "docker_volumes",
    volumes.map(hostPath),
    "Remove the volume, and ship its files or put them in the image.",
  );
  const options: string[] = [];
  for (const word of [...(docker.options ?? []), ...docker_options]) {
    const [, flag, name = "", value = ""] = /^(--env=|-e)?(\w+)=([^]*)$/.exec(word) ?? [];
    const isVariable = flag !== undefined || /^(-e|--env)$/.test(options.at(-1) ?? "");
    if (isVariable && isSecretVariable(name, value)) {
      env[name] = value;
      if (flag === undefined) options.pop();
    } else options.push(word);
  }
  const kept = withoutSecrets(draft, "docker_options", options);
  const files = valuesOf(kept, ["-v", "--volume", "--env-file"]).map(hostPath);
  checkPaths(draft, "docker_options", files, "Remove the option, and ship its files or use env.");
  return {
    image,
    container: {
      volumes: withoutSecrets(draft, "docker_volumes", volumes),
      options: kept,
    },
  };
}
