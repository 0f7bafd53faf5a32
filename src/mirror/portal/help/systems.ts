import { fromOsRelease, type Recipe, type Step, writeFile } from "./recipe";

function publishersKey(destination: string): Step {
  return {
    en: "Get the signing key from the repository's publisher, save it as key.asc (ASCII-armoured) and install it.",
    zh: "从软件源的发布者处获取签名公钥，保存为 key.asc（ASCII 格式），然后安装。",
    code: `sudo install -D -m 644 key.asc ${destination}`,
  };
}

const COMPARE_KEY = {
  en: "This key comes from the mirror: compare its fingerprint with the one that its publisher gives.",
  zh: "该公钥来自镜像站，请与发布者公布的指纹核对。",
};

export const apt: Recipe = {
  title: "APT",
  own: { release: fromOsRelease("VERSION_CODENAME"), arch: "$(dpkg --print-architecture)" },
  steps({ id, top, base, release, known: { key, parts, suites = [""] } }) {
    const installed = key?.startsWith("/") ? key : undefined;
    const keyring = installed ?? `/etc/apt/keyrings/mirror-${id}.asc`;
    const getKey: Step = key
      ? {
          en: `Install the signing key. ${COMPARE_KEY.en}`,
          zh: `安装签名公钥。${COMPARE_KEY.zh}`,
          code: `curl -fsSL -o key.asc "${top}/${key}" &&\n  gpg --show-keys key.asc &&\n  sudo install -D -m 644 key.asc ${keyring}`,
        }
      : publishersKey(keyring);
    const advice = parts
      ? {
          en: "Remove other entries for the same suites, except for security updates.",
          zh: "请移除相同套件的其他条目，但保留安全更新源。",
        }
      : {
          en: "The suite and the component are the usual ones: dists/ shows which exist.",
          zh: "套件和组件按惯例填写，实际可用的请查看 dists/ 目录。",
        };
    return [
      ...(installed ? [] : [getKey]),
      {
        en: `Add the source. ${advice.en}`,
        zh: `添加软件源。${advice.zh}`,
        code: [
          `sudo tee /etc/apt/sources.list.d/mirror-${id}.sources <<END`,
          "Types: deb",
          `URIs: ${base}/`,
          `Suites: ${suites.map((suffix) => release + suffix).join(" ")}`,
          `Components: ${parts?.join(" ") ?? "main"}`,
          `Signed-By: ${keyring}`,
          "END",
        ].join("\n"),
      },
      { en: "Fetch the indexes.", zh: "更新索引。", code: "sudo apt-get update" },
    ];
  },
};

export const yum: Recipe = {
  title: "DNF",
  own: { release: "$releasever", arch: "$basearch" },
  steps({ id, top, base, release, known: { key, folders } }) {
    const keyFile = key ?? `/etc/pki/rpm-gpg/mirror-${id}.asc`;
    const onDisk = keyFile.startsWith("/");
    const repositories = folders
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

export const pacman: Recipe = {
  title: "pacman",
  own: { arch: "$arch" },
  steps: ({ id, base, known: { list } }) => [
    list
      ? {
          en: "Put this server first in the list.",
          zh: "将本站添加到镜像列表的最前面。",
          code: `sudo sed -i '1i Server = ${base}' ${list}`,
        }
      : {
          en: "Add the repository, and import its publisher's key with pacman-key. The name in brackets must be that of the repository's .db file.",
          zh: "添加软件源，并用 pacman-key 导入发布者的公钥。方括号中的名称须与软件源的 .db 文件名一致。",
          code: writeFile("-a /etc/pacman.conf", [`[${id}]`, `Server = ${base}`]),
        },
    { en: "Fetch the indexes and upgrade.", zh: "更新索引并升级系统。", code: "sudo pacman -Syu" },
  ],
};

export const apk: Recipe = {
  title: "apk",
  own: { release: "v$(cut -d. -f1,2 /etc/alpine-release)", arch: "$(apk --print-arch)" },
  steps({ base, known: { parts } }) {
    // apk adds the architecture itself.
    const repository = base.replace(/\/\$\(apk --print-arch\)$/, "");
    return [
      parts
        ? {
            en: "As root, replace the list of repositories. The old one is kept as repositories.bak.",
            zh: "以 root 身份替换软件源列表，原文件保留为 repositories.bak。",
            code: [
              "cp /etc/apk/repositories /etc/apk/repositories.bak",
              "cat > /etc/apk/repositories <<END",
              ...parts.map((part) => `${repository}/${part}`),
              "END",
            ].join("\n"),
          }
        : {
            en: "As root, put the publisher's key in /etc/apk/keys/ and add the repository.",
            zh: "以 root 身份将发布者的公钥放入 /etc/apk/keys/，并添加软件源。",
            code: `echo "${repository}" >> /etc/apk/repositories`,
          },
      { en: "Fetch the indexes.", zh: "更新索引。", code: "apk update" },
    ];
  },
};
