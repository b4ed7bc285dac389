package org.jadios.hdf5.layout;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of the groups, datasets and attributes that jadios adds to an HDF5 file.
 */
public final class Hdf5Names {
    /** The root attribute that counts the finished steps. Raising it commits a step. */
    public static final String STEP_COUNT = "NumSteps";

    /** The attribute with a variable's exact name, on a dataset whose name has a slash. */
    public static final String EXACT_NAME = "ADIOSName";

    /** Leads the name of a variable's {@link BlockInfo}. ADIOS2 skips datasets with either prefix. */
    public static final String TABLE_PREFIX = "ADIOS_BLOCKINFO_";

    /** Leads the name of a variable's {@link Hdf5Checksums}. */
    public static final String CHECKSUMS_PREFIX = "ADIOS_STAT_";

    /** The deepest nesting of groups that is written or read. */
    public static final int MAX_DEPTH = 64;

    private static final Pattern STEP = Pattern.compile("Step(0|[1-9][0-9]{0,17})");

    private Hdf5Names() {}

    /** Returns the name of a step's group. */
    public static String step(long step) {
        return "Step" + step;
    }

    /** Returns the step that a link of the root names, or -1. */
    public static long stepOf(String link) {
        Matcher matcher = STEP.matcher(link);
        return matcher.matches() ? Long.parseLong(matcher.group(1)) : -1;
    }

    /** Returns whether a link is bookkeeping rather than a variable. */
    public static boolean isHidden(String link) {
        return link.startsWith(TABLE_PREFIX) || link.startsWith(CHECKSUMS_PREFIX);
    }

    /** Returns the path of a variable's dataset within its step's group. */
    public static String path(String variable) {
        return variable.startsWith("/") ? variable.substring(1) : variable;
    }

    /** Returns the path of the bookkeeping with the given prefix, beside a variable's dataset. */
    public static String sibling(String variable, String prefix) {
        String path = path(variable);
        int leaf = path.lastIndexOf('/') + 1;
        return path.substring(0, leaf) + prefix + path.substring(leaf);
    }
}
