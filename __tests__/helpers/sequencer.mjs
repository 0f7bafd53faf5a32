import sequencer from "@jest/test-sequencer";

const DEPLOYS =
  /(on-demand|hcl-module|company|pipeline|install-git|install-tarball|cdktf-deploy|lifecycle|upgrade|china)\.test\.ts$/;

/** A deploy spends minutes waiting for the provider, so those start first and the rest fill the waits. */
export default class extends (sequencer.default ?? sequencer) {
  sort(tests) {
    const rank = ({ path }) => Number(!DEPLOYS.test(path));
    return super.sort(tests).sort((a, b) => rank(a) - rank(b));
  }
}
