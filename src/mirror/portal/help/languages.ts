import type { Recipe, Step } from "./recipe";

const MACHINE = { arch: "$(uname -m)" };

function exported(en: string, zh: string, variables: Record<string, string>): Step {
  return {
    en: `${en} To keep the setting, add it to your shell's profile.`,
    zh: `${zh}如需长期使用，请写入 shell 的配置文件。`,
    code: Object.entries(variables)
      .map(([name, value]) => `export ${name}="${value}"`)
      .join("\n"),
  };
}

/** A recipe of one command, which changes a client's settings. */
function setting(client: string, command: (base: string) => string): Recipe {
  return {
    title: client,
    own: MACHINE,
    steps: ({ base }) => [
      { en: `Make ${client} use this mirror.`, zh: `让 ${client} 使用本镜像。`, code: command(base) },
    ],
  };
}

export const pypi: Recipe = {
  title: "pip",
  path: "web",
  own: MACHINE,
  steps({ base }) {
    const index = `${base.replace(/\/simple$/, "")}/simple/`;
    return [
      {
        en: "Make this mirror pip's index.",
        zh: "将本镜像设为 pip 的默认索引。",
        code: `python3 -m pip config --user set global.index-url "${index}"`,
      },
      exported("With uv, set a variable instead.", "使用 uv 时请改设环境变量。", { UV_DEFAULT_INDEX: index }),
    ];
  },
};

export const conda = setting("conda", (base) => `conda config --prepend channels "${base}/"`);
export const npm = setting("npm", (base) => `npm config set registry "${base}/"`);
export const ctan = setting("TeX Live", (base) => `tlmgr option repository "${base}/systems/texlive/tlnet"`);
export const cran = setting("R", (base) => `echo "options(repos = c(CRAN = '${base}/'))" >> ~/.Rprofile`);

export const rubygems: Recipe = {
  title: "RubyGems",
  own: MACHINE,
  steps: ({ base }) => [
    {
      en: "Replace gem's default source.",
      zh: "替换 gem 的默认源。",
      code: `gem sources --add "${base}/" --remove https://rubygems.org/`,
    },
    {
      en: "Send Bundler here too, with no change to any Gemfile.",
      zh: "让 Bundler 也使用本镜像，无需修改 Gemfile。",
      code: `bundle config set --global mirror.https://rubygems.org "${base}/"`,
    },
  ],
};

export const node: Recipe = {
  title: "Node.js",
  own: MACHINE,
  steps: ({ base }) => [
    exported("Point nvm, fnm and n at this mirror.", "让 nvm、fnm 和 n 使用本镜像。", {
      NVM_NODEJS_ORG_MIRROR: base,
      FNM_NODE_DIST_MIRROR: base,
      N_NODE_MIRROR: base,
    }),
  ],
};

export const cpan: Recipe = {
  title: "CPAN",
  own: MACHINE,
  steps: ({ base }) => [
    exported("Point cpanm at this mirror.", "让 cpanm 使用本镜像。", { PERL_CPANM_OPT: `--from ${base}/` }),
  ],
};

export const rustup: Recipe = {
  title: "rustup",
  own: MACHINE,
  steps: ({ base }) => [
    exported("Point rustup at this mirror.", "让 rustup 使用本镜像。", {
      RUSTUP_DIST_SERVER: base,
      RUSTUP_UPDATE_ROOT: `${base}/rustup`,
    }),
  ],
};

export const maven: Recipe = {
  title: "Maven",
  steps: ({ id, base }) => [
    {
      en: "Add this to <mirrors> in ~/.m2/settings.xml. If this is not a mirror of Maven Central, put that repository's id in <mirrorOf>.",
      zh: "将以下内容加入 ~/.m2/settings.xml 的 <mirrors> 中。若本镜像不是 Maven Central，请在 <mirrorOf> 中填写对应仓库的 id。",
      code: `<mirror>\n  <id>mirror-${id}</id>\n  <mirrorOf>central</mirrorOf>\n  <url>${base}/</url>\n</mirror>`,
    },
  ],
};
