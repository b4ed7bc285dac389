package org.jadios.hdf5.layout;

import java.util.ArrayList;
import java.util.List;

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

    private static final String STEP = "Step";
    private static final int MAX_STEP_DIGITS = 18;

    private Hdf5Names() {}

    /** Returns the name of a step's group. */
    public static String step(long step) {
        return STEP + step;
    }

    /** Returns the step that a link of the root names, or -1. */
    public static long stepOf(String link) {
        int digits = link.length() - STEP.length();
        if (!link.startsWith(STEP) || digits < 1 || digits > MAX_STEP_DIGITS) {
            return -1;
        }
        long step = 0;
        for (int i = STEP.length(); i < link.length(); i++) {
            int digit = link.charAt(i) - '0';
            if (digit < 0 || digit > 9 || (step == 0 && i > STEP.length())) {
                return -1;
            }
            step = 10 * step + digit;
        }
        return step;
    }

    /** Returns whether a link is bookkeeping rather than a variable. */
    public static boolean isHidden(String link) {
        return link.startsWith(TABLE_PREFIX) || link.startsWith(CHECKSUMS_PREFIX);
    }

    /** Returns the path of a variable's dataset within its step's group. */
    public static String path(String variable) {
        return variable.startsWith("/") ? variable.substring(1) : variable;
    }

    /** Returns whether two names lead to the same object, because they differ at most in needless slashes. */
    public static boolean isSamePath(String one, String other) {
        return one.equals(other) || parts(one).equals(parts(other));
    }

    private static List<String> parts(String name) {
        List<String> parts = new ArrayList<>();
        for (String part : name.split("/", -1)) {
            if (!part.isEmpty()) {
                parts.add(part);
            }
        }
        return parts;
    }

    /** Returns the path of the bookkeeping with the given prefix, beside a variable's dataset. */
    public static String sibling(String variable, String prefix) {
        String path = path(variable);
        int leaf = path.lastIndexOf('/') + 1;
        return path.substring(0, leaf) + prefix + path.substring(leaf);
    }
}
