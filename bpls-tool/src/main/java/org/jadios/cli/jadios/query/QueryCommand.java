package org.jadios.cli.jadios.query;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jadios.Condition;
import org.jadios.Query;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.TemporaryOutput;
import org.jadios.cli.jadios.common.Terminal;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.JsonLines;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios query}: lists or counts the steps and indices at which a condition holds. */
@Command(
        name = "query",
        preprocessor = QueryCommand.LeadingMinus.class,
        header = "List or count the elements for which a condition holds.",
        description = "A condition compares variables of one shape with numbers or each other, and has and, or, not,"
                + " parentheses, isnan(NAME) and ishole(NAME). Matches are printed as CSV, step by step.",
        footer = {
            "  jadios query sim.bp 'T > 500 and T <= 800' --per-step",
            "  jadios query sim.bp 'isnan(T)' --first",
            "  jadios query sim.bp '\"e/px\" > 1e-21' --select e/id,e/x -o fast.csv"
        })
public final class QueryCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "DATASET", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path dataset = Path.of("");

    @Parameters(index = "1", paramLabel = "CONDITION", description = "Such as 'T > 500', in the shell's quotes.")
    private String text = "";

    @Option(
            names = "--select",
            paramLabel = "NAMES",
            description = "The variables to print, with commas between. Default: those of the condition. Repeatable.")
    private List<String> selected = new ArrayList<>();

    @Option(names = "--first", description = "Print only the match with the lowest step, block and index.")
    private boolean first;

    @Option(names = "--per-step", description = "Print only the number of matches in each step.")
    private boolean perStep;

    @Option(names = "--total", description = "Print only the number of matches.")
    private boolean total;

    @Option(names = "--json", description = "Print a JSON object on each line, in place of CSV.")
    private boolean json;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A .csv file, or for JSON a .json or .jsonl file, to write or replace.")
    private @Nullable Path output;

    @Mixin
    private ScopeOptions scope = new ScopeOptions();

    @Mixin
    private InputOptions source = new InputOptions();

    private long matches;

    /** Keeps a condition such as {@code -1 < x < 1} from being taken for an option, by putting a blank in front. */
    static final class LeadingMinus implements IParameterPreprocessor {
        private static final Pattern CONDITION = Pattern.compile("(?is)-(?:[.\\d]|inf).*[<=>].*");

        @Override
        @SuppressWarnings("JdkObsolete")
        public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            words.replaceAll(word -> CONDITION.matcher(word).matches() ? " " + word : word);
            return false;
        }
    }

    /** Creates the command. */
    public QueryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (Stream.of(first || !selected.isEmpty(), perStep, total)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new UsageException("--total and --per-step go neither with each other nor with --first or --select");
        }
        Condition condition = Condition.parse(text.strip());
        try (ReadEngine in = source.open(dataset)) {
            if (output == null) {
                answer(in, condition, terminal.out());
            } else {
                write(in, condition, output);
            }
        }
        return JadiosExitCode.OK;
    }

    private void write(ReadEngine in, Condition condition, Path file) throws IOException {
        String lowered = file.toString().toLowerCase(Locale.ROOT);
        boolean namedJson = lowered.endsWith(".json") || lowered.endsWith(".jsonl");
        if (!namedJson && (json || !lowered.endsWith(".csv"))) {
            throw new UsageException(
                    "The name of " + file + " must end in " + (json ? "" : ".csv, ") + ".json or .jsonl");
        }
        json = namedJson;
        try (TemporaryOutput temporary = TemporaryOutput.of(file, dataset)) {
            try (BufferedOutput out = new BufferedOutput(Files.newOutputStream(temporary.path()), file.toString())) {
                answer(in, condition, out);
            }
            temporary.publish();
        }
        terminal.println("Wrote " + file + ": " + matches + (matches == 1 ? " match" : " matches"));
    }

    private void answer(ReadEngine in, Condition condition, BufferedOutput out) {
        try (ProgressBar progress = new ProgressBar(terminal, "query")) {
            if (output == null && !total) {
                progress.hideIfOutputIsTerminal();
            }
            if (total || perStep) {
                count(in, condition, out, progress);
            } else {
                list(in, condition, out, progress);
            }
        }
        if (total && json) {
            JsonLines.print(out, line -> line.writeNumberField("matches", matches));
        } else if (total) {
            out.print(matches).println();
        }
    }

    private void count(ReadEngine in, Condition condition, BufferedOutput out, ProgressBar progress) {
        Query query = in.query().where(condition);
        boolean[] begun = {false};
        scope.forEachStep(in, condition.variables(), progress, selection -> {
            long step = selection.firstStep().orElseThrow();
            long found = query.within(selection).count();
            matches = Math.addExact(matches, found);
            if (perStep && json) {
                JsonLines.print(out, line -> {
                    line.writeNumberField("step", step);
                    line.writeNumberField("matches", found);
                });
            } else if (perStep) {
                out.print(begun[0] ? "" : "step,matches\n")
                        .print(step)
                        .print(',')
                        .print(found)
                        .println();
                begun[0] = true;
            }
            return true;
        });
    }

    private void list(ReadEngine in, Condition condition, BufferedOutput out, ProgressBar progress) {
        // A name may have a comma of its own.
        List<String> shown = selected.isEmpty()
                ? condition.variables()
                : selected.stream()
                        .flatMap(names -> in.findVariable(names).isPresent()
                                ? Stream.of(names)
                                : Stream.of(names.split(",", -1)).map(String::strip))
                        .distinct()
                        .toList();
        Query query = in.query(shown.toArray(String[]::new)).where(condition);
        MatchPrinter printer = new MatchPrinter(in, shown, json, out);
        List<String> needed = Stream.concat(condition.variables().stream(), shown.stream())
                .distinct()
                .toList();
        scope.forEachStep(in, needed, progress, selection -> {
            matches += printer.print(query, selection, needed, first);
            return !first || matches == 0;
        });
    }
}
