package org.jadios.cli.text;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jadios.AdiosException;
import org.jspecify.annotations.Nullable;

/** A command's standard output and standard error. Turns its failures and warnings into one-line messages. */
public final class Console {
    /** What a shell reports for a program that SIGPIPE ended. */
    public static final int EXIT_BROKEN_PIPE = 141;

    private static volatile @Nullable Console process;

    private final String command;
    private final BufferedOutput out;
    private final PrintStream err;
    private final Set<String> warned = new HashSet<>();
    private boolean stackTraces = System.getenv("JADIOS_STACKTRACE") != null;

    /** Creates a console on the given streams, as tests do. */
    public Console(String command, BufferedOutput out, PrintStream err) {
        this.command = command;
        this.out = out;
        this.err = err;
    }

    /** Returns the console of this process, and shows the library's warnings on it from now on. For {@code main}. */
    public static Console ofProcess(String command) {
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        Console console = new Console(command, BufferedOutput.standard(), err);
        process = console;
        // Only name the configuration: starting the logging would slow every command, and most log nothing.
        System.setProperty("java.util.logging.config.class", "org.jadios.cli.text.WarningLogHandler");
        return console;
    }

    static Console ofThisProcess() {
        return Objects.requireNonNull(process);
    }

    /** Returns the product's name and version. */
    public static String release() {
        return "jadios "
                + Objects.requireNonNullElse(Console.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    /** Returns the standard output, which {@link #run} flushes. */
    public BufferedOutput out() {
        return out;
    }

    /** Returns the standard error stream. */
    public PrintStream err() {
        return err;
    }

    /** Adds the stack trace to a failure's line, as the variable {@code JADIOS_STACKTRACE} does. */
    public void showStackTraces() {
        stackTraces = true;
    }

    /** Shows a warning as one line. A repeated warning, as from several opens or ranks, is shown only once. */
    public synchronized void warn(String message) {
        if (warned.add(message)) {
            err.println(command + ": warning: " + oneLine(message));
        }
    }

    /**
     * Runs a command's body, flushes the output and returns the exit code: the body's own, that of a
     * {@link CommandException}, or {@code failureCode} after any other failure.
     */
    public int run(int failureCode, Callable<Integer> body) {
        try {
            try {
                return body.call();
            } finally {
                out.flush();
            }
        } catch (Exception | Error failure) {
            return report(failure, failureCode);
        }
    }

    /** Shows a failure as one line and returns its exit code, which is {@code failureCode} unless it has its own. */
    public int report(Throwable failure, int failureCode) {
        if (failure instanceof BufferedOutput.BrokenPipe || failure.getCause() instanceof BufferedOutput.BrokenPipe) {
            return EXIT_BROKEN_PIPE;
        }
        err.println(command + ": " + oneLine(describe(failure)));
        if (stackTraces) {
            failure.printStackTrace(err);
        }
        return failure instanceof CommandException own ? own.exitCode() : failureCode;
    }

    /** Returns a failure's message for the user. */
    public static String describe(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
            IOException cause = unchecked.getCause();
            return message.equals(cause.toString()) ? describe(cause) : message + ": " + describe(cause);
        } else if (failure instanceof NoSuchFileException) {
            return message + ": no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            return message + ": permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return message + ": it exists already";
        } else if (failure instanceof OutOfMemoryError) {
            return "Out of memory (" + message + "). Allow more, as in JAVA_OPTS=-Xmx8g";
        } else if (failure instanceof CommandException
                || failure instanceof AdiosException
                || failure instanceof IOException
                || failure instanceof InvalidPathException) {
            return message;
        }
        return "Unexpected failure: " + failure + " (JADIOS_STACKTRACE=1 shows where)";
    }

    // Names from a file can hold line ends and terminal escapes.
    private static String oneLine(String message) {
        return message.strip().replaceAll("\\s*\\R\\s*|\\p{Cntrl}", " ");
    }
}
