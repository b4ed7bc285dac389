package org.jadios.cli.bpls;

import java.util.OptionalLong;

/** One form of output. */
interface Listing {
    /** Prints what comes once, before anything else. */
    void printHeading();

    /** Prints one step, or without one the whole dataset, and returns what it printed. */
    ListingContents print(OptionalLong step);

    /** Returns whether a variable could not be printed. That was reported, and the others were printed. */
    boolean failed();
}
