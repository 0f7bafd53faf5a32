import { Argument, type Command, Option } from "commander";

const SHELLS = ["bash", "zsh", "fish"] as const;

const HOW = `
To turn it on, with mirrorform on PATH, add one line to the shell's start-up file:
  ~/.bashrc                   eval "$(mirrorform completion bash)"
  ~/.zshrc, after compinit    eval "$(mirrorform completion zsh)"
  ~/.config/fish/config.fish  mirrorform completion fish | source`;

export function addCompletion(program: Command): void {
  program
    .command("completion")
    .description("print the script that completes commands, options and names in a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(SHELLS))
    // The script's way back in, at each Tab.
    .addOption(new Option("--line <text>", "the command line up to the cursor").hideHelp())
    .addHelpText("after", HOW)
    .action(async (shell: (typeof SHELLS)[number], { line }: { line?: string }) => {
      const { SCRIPTS, answer } = await import("../completion/shells");
      process.stdout.write(line === undefined ? SCRIPTS[shell] : await answer(program, line));
    });
}
