package org.jadios.core.engine;

import org.jadios.DataType;
import org.jadios.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The form in which a format without arrays of strings, such as BP5, stores one: as an array of {@code char} whose name ends in
 * {@link #SUFFIX}, with one more dimension that holds each string's bytes, padded with zeros.
 */
public final class StringsAsChars {
    /** Follows the variable's name in that of its array of chars. */
    public static final String SUFFIX = "/__strings__";

    private StringsAsChars() {}

    /** Returns the name of the array of strings that a stored variable holds, or null if it is an ordinary one. */
    public static @Nullable String nameOf(String stored, DataType<?, ?> type, Kind kind) {
        return type == DataType.CHAR && !kind.isValue() && stored.endsWith(SUFFIX)
                ? stored.substring(0, stored.length() - SUFFIX.length())
                : null;
    }

    /** Returns how a variable is stored, which differs only for an array of strings. */
    public static Declaration stored(Declaration d) {
        return d.type() == DataType.STRING && !d.kind().isValue()
                ? new Declaration(
                        d.name() + SUFFIX, DataType.CHAR, d.kind(), d.ndim() + 1, d.joinedDimension(), d.compressed())
                : d;
    }

    /** The inverse of {@link #stored}. */
    public static Declaration declared(Declaration d) {
        String name = nameOf(d.name(), d.type(), d.kind());
        return name == null
                ? d
                : new Declaration(name, DataType.STRING, d.kind(), d.ndim() - 1, d.joinedDimension(), d.compressed());
    }
}
