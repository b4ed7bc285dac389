package org.jadios.cli.bpls;

import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Generates the {@code --help} text and the shell completion script of {@code bpls}. */
final class BplsHelp {
    private BplsHelp() {}

    static String help() {
        return commandLine().getUsageMessage(Ansi.OFF);
    }

    static String completion() {
        return AutoComplete.bash("bpls", commandLine());
    }

    private static CommandLine commandLine() {
        CommandSpec spec = CommandSpec.create().name("bpls");
        for (BplsOption option : BplsOption.values()) {
            spec.addOption(spec(option));
        }
        spec.addPositional(PositionalParamSpec.builder()
                .index("0")
                .arity("0..1")
                .type(Path.class)
                .paramLabel("DATASET")
                .description("A BP5, BP4, BP3 or HDF5 dataset.")
                .build());
        spec.addPositional(PositionalParamSpec.builder()
                .index("1..*")
                .arity("0..*")
                .type(String[].class)
                .paramLabel("MASK")
                .description("Names to show, as shell patterns in which * stops at a slash. Default: all.")
                .build());
        spec.usageMessage()
                .customSynopsis("bpls [OPTION...] DATASET [MASK...]")
                .description(
                        "Lists and prints the variables and attributes of a dataset, in the text of ADIOS2's bpls.")
                .sortOptions(false)
                .width(100)
                .footer(
                        "",
                        "Examples:",
                        "  bpls -lav heat.bp                         everything in it, with ranges and attributes",
                        "  bpls -D heat.bp T                         who wrote which part of T",
                        "  bpls -d heat.bp T -s -1,10,0 -c 1,1,-1    row 10 of the last step",
                        "  bpls -dy -n 1 -f %%.17g heat.bp time       one exact number per line",
                        "  bpls -la --json heat.bp                   the listing for a script",
                        "  bpls -l --follow heat.bp                  each step as a simulation writes it",
                        "  source <(bpls --completion)               completion in this shell",
                        "",
                        "Exit codes: 0 done, 1 failed, 2 bad regular expression, 4 no such dataset or no match,",
                        "30 cannot create the output file.");
        return new CommandLine(spec);
    }

    private static OptionSpec spec(BplsOption option) {
        OptionSpec.Builder builder = OptionSpec.builder(option.names().toArray(String[]::new))
                .description(option.help())
                .hidden(option.help().isEmpty());
        return option.label().isEmpty()
                ? builder.type(boolean.class).build()
                : builder.type(option == BplsOption.OUTPUT ? Path.class : String.class)
                        .paramLabel(option.label())
                        .build();
    }
}
