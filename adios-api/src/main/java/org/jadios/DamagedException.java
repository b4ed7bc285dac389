package org.jadios;

import org.jspecify.annotations.Nullable;

/** Thrown when stored bytes violate their format, do not match their checksum, or are missing. */
public final class DamagedException extends AdiosException {
    private static final long serialVersionUID = 1;

    /** Creates a failure with the given message. */
    public DamagedException(String message) {
        super(message);
    }

    /** Creates a failure with the given message and cause. */
    public DamagedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
