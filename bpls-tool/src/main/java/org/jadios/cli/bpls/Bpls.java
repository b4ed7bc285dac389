package org.jadios.cli.bpls;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.ReadEngine;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.cli.data.InputProtection;
import org.jadios.cli.data.SeriesNames;
import org.jadios.cli.data.StreamNames;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.CommandException;
import org.jadios.cli.text.Console;

/**
 * The entry point of the {@code bpls} command, which lists a dataset's variables and attributes and prints its data.
 */
public final class Bpls {
    private static final List<String> ENGINES_FOR_ANY_FORMAT = List.of("FILE", "BP", "BPFILE", "FILESTREAM");

    private final BplsArguments arguments;
    private final Console console;
    private boolean matched;

    private Bpls(BplsArguments arguments, Console console) {
        this.arguments = arguments;
        this.console = console;
    }

    /** Runs the command and exits. */
    public static void main(String[] words) {
        System.exit(run(Console.ofProcess("bpls"), words));
    }

    /** Runs the command and returns its exit code. */
    public static int run(Console console, String... words) {
        return console.run(BplsExitCode.FAILURE, () -> new Bpls(new BplsArguments(words), console).run());
    }

    private int run() throws IOException {
        if (arguments.has(BplsOption.STACK_TRACE)) {
            console.showStackTraces();
        }
        if (arguments.has(BplsOption.HELP)) {
            console.out().print(BplsHelp.help());
        } else if (arguments.has(BplsOption.VERSION)) {
            console.out().println(Console.release() + ", with the text of ADIOS2 2.12.1's bpls");
        } else if (arguments.has(BplsOption.COMPLETION)) {
            console.out().print(BplsHelp.completion());
        } else {
            Path dataset = arguments.dataset();
            boolean namesSst = arguments.value(BplsOption.ENGINE).orElse("").equalsIgnoreCase("SST");
            return list(namesSst && !StreamNames.isStream(dataset) ? Path.of(dataset + ".sst") : dataset);
        }
        return 0;
    }

    private int list(Path dataset) throws IOException {
        AdiosIO io = Adios.create().declareIO("bpls");
        arguments.parameters().forEach(io::setParameter);
        if (arguments.has(BplsOption.FOLLOW) && !Files.exists(dataset) && !SeriesNames.isPattern(dataset)) {
            console.warn("waiting for " + dataset + " to appear");
        }
        Path name = chooseEngine(io, dataset);
        try (ReadEngine in = open(name, arguments.has(BplsOption.FOLLOW) ? io::openStream : io::openReader)) {
            checkEngine(in);
            if (!arguments.has(BplsOption.OUTPUT)) {
                return list(in, console.out());
            }
            try (BufferedOutput file =
                    createOutput(Adios.path(arguments.value(BplsOption.OUTPUT).orElseThrow()), dataset)) {
                return list(in, file);
            }
        }
    }

    /** Returns the name to open. That of an SST stream lacks the ending of its contact file. */
    private Path chooseEngine(AdiosIO io, Path dataset) {
        if (StreamNames.isStream(dataset) && !arguments.has(BplsOption.FOLLOW)) {
            throw new CommandException(BplsExitCode.FAILURE, dataset + " is an SST stream, which only --follow lists");
        }
        return StreamNames.select(io, dataset);
    }

    private static ReadEngine open(Path dataset, Function<Path, ReadEngine> opener) {
        try {
            return opener.apply(dataset);
        } catch (AdiosException e) {
            throw new CommandException(BplsExitCode.NOT_FOUND, String.valueOf(e.getMessage()), e);
        }
    }

    private void checkEngine(ReadEngine in) {
        String format = in.info().format();
        String engine = arguments.value(BplsOption.ENGINE).orElse(format);
        if (!engine.equalsIgnoreCase(format) && !ENGINES_FOR_ANY_FORMAT.contains(engine.toUpperCase(Locale.ROOT))) {
            throw new CommandException(
                    BplsExitCode.NOT_FOUND, "Cannot open " + in.info().path() + " as " + engine + ": it is " + format);
        }
    }

    private static BufferedOutput createOutput(Path file, Path dataset) throws IOException {
        try {
            InputProtection.requireLocal(file);
            // Only a regular file can belong to the dataset, and a pipe such as /dev/stdout has no real path.
            if (Files.isRegularFile(file) && !StreamNames.isStream(dataset)) {
                InputProtection.protect(dataset, file);
            }
            return BufferedOutput.toFile(file);
        } catch (UncheckedIOException | UsageException e) {
            throw new CommandException(BplsExitCode.NO_OUTPUT_FILE, Console.describe(e), e);
        }
    }

    private int list(ReadEngine in, BufferedOutput out) {
        Listing listing = arguments.has(BplsOption.JSON)
                ? new JsonListing(in, arguments, out)
                : new TextListing(in, arguments, console, out);
        listing.printHeading();
        if (arguments.has(BplsOption.FOLLOW)) {
            follow((StreamEngine) in, listing, out);
        } else if (arguments.byStep()) {
            for (long step = 0; step < in.stepCount(); step++) {
                print(listing, OptionalLong.of(step));
            }
        } else {
            print(listing, OptionalLong.empty());
        }
        if (!matched && !arguments.masks().isEmpty()) {
            throw new CommandException(
                    BplsExitCode.NOT_FOUND, "Nothing in " + in.info().path() + " matches " + arguments.masks());
        }
        return listing.failed() ? BplsExitCode.FAILURE : 0;
    }

    private void print(Listing listing, OptionalLong step) {
        matched |= !listing.print(step).isEmpty();
    }

    private void follow(StreamEngine in, Listing listing, BufferedOutput out) {
        StepStatus status;
        long steps = 0;
        while ((status = in.beginStep(arguments.timeout())) == StepStatus.OK) {
            print(listing, OptionalLong.of(in.currentStep()));
            steps++;
            console.out().flush();
            out.flush();
        }
        String where = in.info().path() + " after " + steps + " step(s)";
        if (status == StepStatus.WRITER_DIED) {
            throw new CommandException(BplsExitCode.FAILURE, "The writer ended without closing " + where);
        } else if (status == StepStatus.NOT_READY) {
            String waited = arguments.timeout().toMillis() / 1000.0 + " s (--timeout)";
            throw new CommandException(BplsExitCode.FAILURE, "Nothing new in " + where + " for " + waited);
        }
    }
}
