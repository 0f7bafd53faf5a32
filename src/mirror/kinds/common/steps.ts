// Steps that the help pages of several kinds share.
import type { Recipe, Step } from "./definition";

/** For clients that are set up from a shell. */
export const MACHINE = { arch: "$(uname -m)" };

/** A step that sets environment variables. */
export function exported(en: string, zh: string, variables: Record<string, string>): Step {
  return {
    en: `${en} To keep the setting, add it to your shell's profile.`,
    zh: `${zh}如需长期使用，请写入 shell 的配置文件。`,
    code: Object.entries(variables)
      .map(([name, value]) => `export ${name}="${value}"`)
      .join("\n"),
  };
}

/** A recipe of one command, which changes a client's settings. */
export function setting(client: string, command: (base: string) => string): Recipe {
  return {
    title: client,
    own: MACHINE,
    steps: ({ base }) => [
      { en: `Make ${client} use this mirror.`, zh: `让 ${client} 使用本镜像。`, code: command(base) },
    ],
  };
}

export const download = (base: string): Step => ({
  en: "Put the file's path in the place of FILE. Run again, this resumes a broken download.",
  zh: "用所需文件的路径替换 FILE。下载中断后再次运行即可续传。",
  code: `curl -fLO -C - "${base}/FILE"`,
});

export function publishersKey(destination: string): Step {
  return {
    en: "Get the signing key from the repository's publisher, save it as key.asc (ASCII-armoured) and install it.",
    zh: "从软件源的发布者处获取签名公钥，保存为 key.asc（ASCII 格式），然后安装。",
    code: `sudo install -D -m 644 key.asc ${destination}`,
  };
}

export const COMPARE_KEY = {
  en: "This key comes from the mirror: compare its fingerprint with the one that its publisher gives.",
  zh: "该公钥来自镜像站，请与发布者公布的指纹核对。",
};

/** A command that writes a file. The shell expands nothing in `lines`, which leaves `$basearch` to the client. */
export function writeFile(path: string, lines: readonly string[]): string {
  return [`sudo tee ${path} <<'END'`, ...lines, "END"].join("\n");
}
