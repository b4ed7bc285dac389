package org.jadios.cli.bpls;

import java.util.List;

/** The options of {@code bpls}, in the order of its help. An option without help is accepted and has no effect. */
enum BplsOption {
    LONG("-l --long", "", "Show values, and the least and greatest element of arrays."),
    ATTRIBUTES("-a --attrs", "", "Include attributes."),
    ONLY_ATTRIBUTES("-A --attrsonly", "", "Leave variables out."),
    VERBOSE("-v --verbose", "", "Begin with the numbers of variables and attributes."),
    BLOCKS("-D --decomp --decompose", "", "Show the blocks that the writers put."),
    BY_STEP("-t --timestep", "", "Go through the finished steps one by one."),
    FOLLOW("--follow", "", "Like -t, and wait for new steps. NAME.sst is an SST stream."),
    TIMEOUT("--timeout", "SECONDS", "How long --follow waits for a step (default: 3600)."),
    REGEXP("-e --regexp", "", "Masks are regular expressions for the whole name."),
    DUMP("-d --dump", "", "Print the data."),
    START("-s --start", "I,J,...", "Where a dump starts, the step first if there are several. -1 is the last index."),
    COUNT("-c --count", "N,M,...", "How many elements a dump takes. -1 runs to the end, -2 stops one before it."),
    COLUMNS("-n --columns", "N", "Elements per line (default: 6)."),
    FORMAT("-f --format", "FORMAT", "A C format for each dumped element, such as %%.17g."),
    NO_INDEX("-y --noindex", "", "Dump bare numbers, and start other lines with ';'."),
    AS_TEXT("-S --string", "", "Dump each row of an 8-bit array as text."),
    JSON("--json", "", "Print JSON: one object, or with -t or --follow one per line and step."),
    OUTPUT("-o --output", "FILE", "Write to a file."),
    OPERATORS("--list_operators", "", "End with the operators that compressed the data."),
    IGNORE_FLATTEN("--ignore_flatten", "", "Show the stored steps of a dataset that asks to appear as one."),
    SALVAGE("--salvage", "", "Show what is left of a damaged dataset, and warn of what is left out."),
    ENGINE("-E --engine", "NAME", "Fail unless the dataset is BP5, BP4, BP3, HDF5 or SST, as named."),
    PARAMETERS("-P --engine-params", "KEY=VALUE,...", "Reader parameters, such as SelectSteps=0:n:10."),
    STACK_TRACE("--stacktrace", "", "Add the stack trace to an error."),
    COMPLETION("--completion", "", "Print a completion script for bash and zsh."),
    VERSION("-V --version", "", "Print the version."),
    HELP("-h --help", "", "Print this text."),
    MESHES("-m --meshes", "", ""),
    HIDDEN_ATTRIBUTES("--hidden_attrs", "", ""),
    SHOW_DERIVED("--show-derived", "", ""),
    ACCURACY("-X --error", "ERROR", ""),
    TRANSPORT("-T --transport-parameters", "KEY=VALUE,...", "");

    private final String names;
    private final String label;
    private final String help;

    BplsOption(String names, String label, String help) {
        this.names = names;
        this.label = label;
        this.help = help;
    }

    String longName() {
        return names().get(names.startsWith("--") ? 0 : 1);
    }

    List<String> names() {
        return List.of(names.split(" ", -1));
    }

    /** Returns what the help calls the option's value, or an empty string if it takes none. */
    String label() {
        return label;
    }

    String help() {
        return help;
    }
}
