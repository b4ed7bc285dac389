package org.jadios.cli.jadios;

import java.util.Objects;
import org.jadios.cli.jadios.common.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code jadios completion}: prints the shell script that completes subcommands, options and file names. */
@Command(
        name = "completion",
        header = "Print a completion script for bash and zsh.",
        description = "Source it from ~/.bashrc or ~/.zshrc.",
        footer = "  source <(jadios completion)")
final class CompletionCommand implements Runnable {
    private final Terminal terminal;

    @Spec
    private @Nullable CommandSpec spec;

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        CommandSpec root = Objects.requireNonNull(spec).root();
        terminal.println(AutoComplete.bash(root.name(), root.commandLine()));
    }
}
