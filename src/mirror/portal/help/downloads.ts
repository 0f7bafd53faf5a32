import type { Recipe, Step } from "./recipe";

const download = (base: string): Step => ({
  en: "Find the file in the listing, and put its path in the place of FILE. Run again, this resumes a broken download.",
  zh: "在文件列表中找到所需文件，用其路径替换 FILE。下载中断后再次运行即可续传。",
  code: `curl -fLO -C - "${base}/FILE"`,
});

export const files: Recipe = {
  title: { en: "Files", zh: "文件" },
  steps: ({ top }) => [download(top)],
};

export const iso: Recipe = {
  title: { en: "Installation images", zh: "安装镜像" },
  steps: ({ top }) => [
    download(top),
    {
      en: "Download the checksum file beside the image, often SHA256SUMS or CHECKSUM. Verify its signature as the publisher describes, then check the image.",
      zh: "下载同一目录下的校验和文件（通常名为 SHA256SUMS 或 CHECKSUM），按发布者的说明验证其签名，然后校验镜像。",
      code: "sha256sum --check --ignore-missing SHA256SUMS",
    },
  ],
};
