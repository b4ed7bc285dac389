package org.jadios.cli.jadios.common;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.Console;

/**
 * The output streams of a {@code jadios} subcommand, with whether each is a terminal and the terminal's size. It asks a
 * shell, because Java 17 cannot tell that for a single stream.
 */
public final class Terminal {
    private static final Size DEFAULT_SIZE = new Size(80, 24);
    private static final Pattern ROWS_AND_COLUMNS = Pattern.compile("([1-9]\\d{0,3}) ([1-9]\\d{0,3})\\s*");

    private final Console console;
    private final boolean ofProcess;

    /**
     * A terminal's size in characters.
     *
     * @param columns its width
     * @param rows its height
     */
    public record Size(int columns, int rows) {}

    private Terminal(Console console, boolean ofProcess) {
        this.console = console;
        this.ofProcess = ofProcess;
    }

    /** Wraps a console that is on this process's own streams. */
    public static Terminal ofProcess(Console console) {
        return new Terminal(console, true);
    }

    /** Wraps a console on other streams, which are never a terminal. */
    public static Terminal detached(Console console) {
        return new Terminal(console, false);
    }

    /** Returns the standard output. */
    public BufferedOutput out() {
        return console.out();
    }

    /** Prints a line of results. */
    public void println(String line) {
        console.out().println(line);
    }

    /** Shows a warning. */
    public void warn(String message) {
        console.warn(message);
    }

    /** Overwrites the current line of standard error, and leaves the cursor at its start for whatever comes next. */
    void status(String line) {
        console.err().print("\r" + line + "\033[K\r");
        console.err().flush();
    }

    /** Returns whether the standard output is a terminal. */
    public boolean outIsTerminal() {
        return shell("test -t 1", Redirect.INHERIT).isPresent();
    }

    /** Returns whether standard error is a terminal that can redraw a line. */
    boolean errIsTerminal() {
        return shell("test -t 2 && test \"$TERM\" != dumb", Redirect.PIPE).isPresent();
    }

    /** Returns the size of the terminal on standard error, or 80 by 24. */
    public Size size() {
        return shell("stty size <&2 2>/dev/null", Redirect.PIPE)
                .map(ROWS_AND_COLUMNS::matcher)
                .filter(Matcher::matches)
                .map(size -> new Size(Integer.parseInt(size.group(2)), Integer.parseInt(size.group(1))))
                .orElse(DEFAULT_SIZE);
    }

    /** Runs a shell script, and returns its output if it succeeded. Without a shell, callers assume no terminal. */
    private Optional<String> shell(String script, Redirect output) {
        if (!ofProcess) {
            return Optional.empty();
        }
        try {
            Process process = new ProcessBuilder("sh", "-c", script)
                    .redirectOutput(output)
                    .redirectError(Redirect.INHERIT)
                    .start();
            String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return process.waitFor() == 0 ? Optional.of(text) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }
}
