package org.jadios.cli.jadios.common;

/** The exit codes of all {@code jadios} subcommands, which follow those of the Unix {@code diff}. */
public final class JadiosExitCode {
    /** The command did its work and found nothing wrong. */
    public static final int OK = 0;

    /** The command found differences, damage, or a repair that is still to be made. */
    public static final int PROBLEM_FOUND = 1;

    /** The command could not do its work. */
    public static final int ERROR = 2;

    private JadiosExitCode() {}
}
