package org.jadios.cli.jadios;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.cli.jadios.check.RepairCommand;
import org.jadios.cli.jadios.check.VerifyCommand;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.Terminal;
import org.jadios.cli.jadios.convert.ConvertCommand;
import org.jadios.cli.jadios.diff.DiffCommand;
import org.jadios.cli.jadios.dump.DumpCommand;
import org.jadios.cli.jadios.export.ExportCommand;
import org.jadios.cli.jadios.plot.PlotCommand;
import org.jadios.cli.jadios.query.QueryCommand;
import org.jadios.cli.jadios.query.StatsCommand;
import org.jadios.cli.jadios.xdmf.XdmfCommand;
import org.jadios.cli.text.CommandException;
import org.jadios.cli.text.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point of the {@code jadios} command. It parses the command line and runs a subcommand.
 */
@Command(
        name = "jadios",
        header = "Look into, convert and check BP5, BP4, BP3 and HDF5 datasets. bpls lists them.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "  jadios plot sim.bp T",
            "  jadios convert sim.bp sim.h5 && jadios diff sim.bp sim.h5",
            "  jadios export --help"
        })
public final class Jadios {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Option(names = "--stacktrace", scope = ScopeType.INHERIT, description = "Add the stack trace to an error.")
    private boolean stackTrace;

    private Jadios() {}

    /** Runs the command and exits. */
    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT);
        System.setProperty("java.awt.headless", "true");
        Console console = Console.ofProcess("jadios");
        System.exit(run(console, Terminal.ofProcess(console), args));
    }

    /** Runs the command on streams that are not a terminal, and returns its exit code. */
    public static int run(Console console, String... args) {
        return run(console, Terminal.detached(console), args);
    }

    private static int run(Console console, Terminal terminal, String[] args) {
        return console.run(JadiosExitCode.ERROR, () -> new Jadios().execute(console, terminal, args));
    }

    private int execute(Console console, Terminal terminal, String[] args) throws Exception {
        CommandLine line = commandLine(terminal).setOut(console.out().writer());
        ParseResult parsed = parse(line, args);
        if (stackTrace) {
            console.showStackTraces();
        }
        if (!parsed.hasSubcommand() && !help && !version) {
            line.usage(new PrintWriter(console.err(), true, StandardCharsets.UTF_8));
            return JadiosExitCode.ERROR;
        }
        try {
            return new CommandLine.RunLast().execute(parsed);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    private CommandLine commandLine(Terminal terminal) {
        CommandLine line = new CommandLine(this)
                .addSubcommand(new DumpCommand(terminal))
                .addSubcommand(new PlotCommand(terminal))
                .addSubcommand(new ExportCommand(terminal))
                .addSubcommand(new StatsCommand(terminal))
                .addSubcommand(new QueryCommand(terminal))
                .addSubcommand(new XdmfCommand(terminal))
                .addSubcommand(new ConvertCommand(terminal))
                .addSubcommand(new DiffCommand(terminal))
                .addSubcommand(new VerifyCommand(terminal))
                .addSubcommand(new RepairCommand(terminal))
                .addSubcommand(new CompletionCommand(terminal))
                .registerConverter(Path.class, Jadios::pathOf)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
        line.getCommandSpec().version(Console.release());
        styleHelp(line);
        line.getSubcommands().values().forEach(Jadios::styleHelp);
        return line;
    }

    /** Any other exception would have the text quoted, with any password in it. */
    private static Path pathOf(String text) {
        try {
            return Adios.path(text);
        } catch (AdiosException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    private static void styleHelp(CommandLine line) {
        line.getCommandSpec()
                .usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .longOptionsMaxWidth(24)
                .descriptionHeading("%n")
                .parameterListHeading("%n")
                .commandListHeading("%nCommands:%n")
                .footerHeading("%nExamples:%n");
    }

    /** Leaves out the user, password and query of any URL that the parser quotes. */
    private static String withoutSecrets(@Nullable String message) {
        return String.valueOf(message).replaceAll("://(?:[^/\\s]*@)?([^?\\s']*)[^\\s']*", "://$1");
    }

    private static ParseResult parse(CommandLine line, String[] args) {
        try {
            return line.parseArgs(args);
        } catch (ParameterException e) {
            List<String> guesses =
                    e instanceof UnmatchedArgumentException unknown ? unknown.getSuggestions() : List.of();
            String hint = guesses.isEmpty() ? "" : "Did you mean " + guesses.get(0) + "? ";
            String command = e.getCommandLine().getCommandSpec().qualifiedName();
            throw new CommandException(
                    JadiosExitCode.ERROR, withoutSecrets(e.getMessage()) + ". " + hint + "See " + command + " --help");
        }
    }
}
