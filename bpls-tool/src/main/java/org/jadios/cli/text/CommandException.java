package org.jadios.cli.text;

import org.jspecify.annotations.Nullable;

/** A failure that ends a command with a one-line message for the user and a specific exit code. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    /** Creates a failure. The message does not repeat the command's name. */
    public CommandException(int exitCode, String message) {
        this(exitCode, message, null);
    }

    /** Creates a failure with a cause, which only a stack trace shows. */
    public CommandException(int exitCode, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exitCode = exitCode;
    }

    /** Returns the code to exit with. */
    public int exitCode() {
        return exitCode;
    }
}
