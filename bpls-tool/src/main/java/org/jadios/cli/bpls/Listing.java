package org.jadios.cli.bpls;

import java.util.OptionalLong;

/** Prints the contents of a dataset for {@code bpls} in one output format: text or JSON. */
interface Listing {
    /** Prints the heading, once at the start of the output. */
    void printHeading();

    /** Prints the given step, or the whole dataset if no step is given, and returns what it printed. */
    ListingContents print(OptionalLong step);

    /** Returns whether any variable failed to print. Its error was already shown, and the others were printed. */
    boolean failed();
}
