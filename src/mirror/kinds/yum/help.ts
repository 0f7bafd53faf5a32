import type { Layout, Recipe } from "../common/definition";
import { COMPARE_KEY, publishersKey, writeFile } from "../common/steps";

export interface YumLayout extends Layout {
  /** The folders below `path` that hold a repository each, by id. */
  readonly folders?: Readonly<Record<string, string>>;
  /** The signing key: absolute if the system brings it, and otherwise from the top of the mirror. */
  readonly key?: string;
}

export const help: Recipe<YumLayout> = {
  title: "DNF",
  own: { release: "$releasever", arch: "$basearch" },
  steps({ id, top, base, release, hasOwnPath, layout: { key, folders } }) {
    const keyFile = key ?? `/etc/pki/rpm-gpg/mirror-${id}.asc`;
    const onDisk = keyFile.startsWith("/");
    const repositories =
      folders && !hasOwnPath
        ? Object.entries(folders).map(([name, folder]) => [`${id}-${name}`, `${base}/${folder}`] as const)
        : [[id, base] as const];
    const lines = repositories.flatMap(([name, url]) => [
      `[mirror-${name}]`,
      `name=${name} (mirror)`,
      `baseurl=${url}/`,
      "cost=500",
      "gpgcheck=1",
      `gpgkey=${onDisk ? `file://${keyFile}` : `${top}/${keyFile}`}`,
    ]);
    return [
      ...(key ? [] : [publishersKey(keyFile)]),
      {
        en: `Add the repository. Its low cost makes dnf prefer it to others with the same packages.${onDisk ? "" : ` ${COMPARE_KEY.en}`}`,
        zh: `添加软件源。其 cost 较低，软件包相同时 dnf 会优先使用它。${onDisk ? "" : COMPARE_KEY.zh}`,
        code: writeFile(`/etc/yum.repos.d/mirror-${id}.repo`, lines).replaceAll("{release}", () => release),
      },
      { en: "Fetch the indexes.", zh: "更新索引。", code: "sudo dnf makecache" },
    ];
  },
};
