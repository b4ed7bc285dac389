package org.jadios.cli.bpls;

/** The exit codes of {@code bpls}, which are the same as those of ADIOS2's bpls. */
final class BplsExitCode {
    static final int FAILURE = 1;
    static final int BAD_REGULAR_EXPRESSION = 2;
    static final int NOT_FOUND = 4;
    static final int NO_OUTPUT_FILE = 30;

    private BplsExitCode() {}
}
